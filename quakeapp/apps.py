from django.apps import AppConfig


class QuakeappConfig(AppConfig):
    name = "quakeapp"

    def ready(self) -> None:
        # Here and not in __init__, so that `quakeapp --help` does not wait for Celery.
        import quakeapp.celery  # noqa: F401
