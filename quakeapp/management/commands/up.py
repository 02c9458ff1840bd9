import logging
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import connection

from modeling.errors import UserError
from quakeapp.accounts import first_admin
from quakeapp.places.loading import load_gazetteer
from quakeapp.runtime import parts, ports
from quakeapp.runtime.services import Services
from quakeapp.runtime.supervisor import Child, stop_all

logger = logging.getLogger(__name__)

LOOPBACK = ["127.0.0.1", "localhost", "::1"]


class Command(BaseCommand):
    help = "Run the site, the workers, the scheduler and the live sources, until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=ports.port, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="Any other than loopback needs QUAKEAPP_HOSTS.")
        parser.add_argument("--offline", action="store_true", help="No live source and no remote map tiles.")
        parser.add_argument("--only", nargs="+", choices=parts.NAMES, default=parts.NAMES, help="Run just these parts.")

    def handle(self, *args: Any, host: str, port: int, offline: bool, only: list[str], **options: Any) -> None:
        if host not in LOOPBACK and not settings.PUBLIC_HOSTS:
            raise UserError(f"To listen on {host}, set QUAKEAPP_HOSTS to the names that browsers will use.")
        with settings.HOME.exclusively():
            address = ports.free_address(host, port) if "web" in only else host
            name = settings.PUBLIC_HOSTS[0] if settings.PUBLIC_HOSTS else f"[{host}]" if ":" in host else host
            url = os.environ.setdefault("QUAKEAPP_URL", f"http://{name}:{port}").rstrip("/")
            offline = offline or settings.OFFLINE
            os.environ["QUAKEAPP_OFFLINE"] = str(int(offline))
            self.set_up()

            def greet() -> bool:
                if "web" in only:
                    if not ports.is_healthy(address, port):
                        return False
                    self.announce(url)
                    self.stdout.flush()
                connection.close()
                return True

            everything = [parts.web(address, port), *parts.workers(), parts.scheduler(), *self.sources(offline)]
            supervise([child for child in everything if child.name in only], greet)

    def set_up(self) -> None:
        load_gazetteer()

    def sources(self, offline: bool) -> list[Child]:
        return [] if offline or settings.EXERCISE else [Child("sources", parts.command("listen"))]

    def announce(self, url: str) -> None:
        self.stdout.write(f"quakeapp is running at {url}/ (Ctrl-C stops it)")
        if first_admin.is_needed():
            self.stdout.write(f"Create the first admin at {url}{first_admin.link()}")


def supervise(children: list[Child], greet: Callable[[], bool]) -> None:
    """Keep the children and the private services running until a signal comes. `greet` is tried until it succeeds."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    services = Services(settings.HOME)
    has_greeted = False
    try:
        while not stopping.wait(0.5 if has_greeted else 0.05):
            try:
                services.start()
            except UserError as error:
                logger.error("%s Trying again.", error)
            for child in children:
                child.tend()
            if all(child.process for child in children):
                with suppress(OSError):  # A full disk is no reason to stop.
                    (settings.HOME.path / "alive").touch()
            has_greeted = has_greeted or greet()
    finally:
        logger.info("Stopping...")
        stop_all(children)
