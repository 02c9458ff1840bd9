def catch_up() -> None:
    pass
