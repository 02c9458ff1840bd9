import signal
import threading
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from modeling.errors import UserError
from quakeapp.connectors.live.listening import listen
from quakeapp.runtime.database import session_lock


class Command(BaseCommand):
    help = "Read the live sources that are enabled in the admin, until stopped. `up` runs this."

    def handle(self, *args: Any, **options: Any) -> None:
        if settings.OFFLINE or settings.EXERCISE:
            raise UserError("Live sources are not read offline or in an exercise.")
        # On a second machine, this stands by until the first one's reader is gone.
        with session_lock("live sources"):
            stopping = threading.Event()
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: stopping.set())
            listen(stopping)
