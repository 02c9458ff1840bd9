def follow_changes() -> None:
    pass
