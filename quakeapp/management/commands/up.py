import errno
import http.client
import logging
import os
import signal
import socket
import sys
import threading
from contextlib import closing
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from filelock import FileLock, Timeout

from modeling.errors import UserError
from quakeapp.accounts import first_admin
from quakeapp.places.loading import load_gazetteer
from quakeapp.runtime.services import Services
from quakeapp.runtime.supervisor import Child, stop_all

logger = logging.getLogger(__name__)

QUEUES = ["quakes", "posts", "alerts", "slow"]
LOOPBACK = ["127.0.0.1", "localhost", "::1"]


def port(text: str) -> int:
    if not 0 < int(text) < 65536:
        raise ValueError(text)
    return int(text)


class Command(BaseCommand):
    help = "Run the site, the workers, the scheduler and the live sources, until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=port, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="Any other than loopback needs QUAKEAPP_HOSTS.")
        parser.add_argument("--offline", action="store_true", help="No live source and no remote map tiles.")

    def handle(self, *args: Any, host: str, port: int, offline: bool, **options: Any) -> None:
        if host not in LOOPBACK and not settings.PUBLIC_HOSTS:
            raise UserError(f"To listen on {host}, set QUAKEAPP_HOSTS to the names that browsers will use.")
        try:
            with FileLock(settings.HOME.path / "up.lock", blocking=False):
                address = free_address(host, port)
                load_gazetteer()
                self.supervise(children(address, port, offline or settings.OFFLINE), address, port)
        except Timeout:
            raise UserError(f"quakeapp is already running on {settings.HOME.path}.") from None

    def supervise(self, children: list[Child], address: str, port: int) -> None:
        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: stopping.set())
        services = Services(settings.HOME)
        is_announced = False
        try:
            while not stopping.wait(0.5 if is_announced else 0.05):
                for child in children:
                    child.tend()
                try:
                    services.start()
                except UserError as error:
                    logger.error("%s Trying again.", error)
                if not is_announced and answers(address, port):
                    self.announce(address, port)
                    is_announced = True
        finally:
            logger.info("Stopping...")
            stop_all(children)

    def announce(self, address: str, port: int) -> None:
        host = settings.PUBLIC_HOSTS[0] if settings.PUBLIC_HOSTS else f"[{address}]" if ":" in address else address
        self.stdout.write(f"quakeapp is running at http://{host}:{port}/ (Ctrl-C stops it)")
        if first_admin.is_needed():
            self.stdout.write(f"Create the first admin at http://{host}:{port}{first_admin.link()}")
        self.stdout.flush()


def children(address: str, port: int, offline: bool) -> list[Child]:
    os.environ["QUAKEAPP_OFFLINE"] = "1" if offline else ""
    # The processes share the cores between them. Threads of their own would only get in each other's way.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # -P: a folder in the working directory must not stand in for an installed package.
    python = [sys.executable, "-P", "-m"]
    web = [*python, "granian", "quakeapp.wsgi:application", "--interface=wsgi", "--log-level=error"]
    celery = [*python, "celery", "--app=quakeapp.celery", "--quiet"]
    worker = [*celery, "worker", "--pool=solo", "--without-mingle", "--without-gossip", "--without-heartbeat"]
    return [
        Child("web server", [*web, f"--host={address}", f"--port={port}", "--blocking-threads=4"]),
        *(Child(f"{queue} worker", [*worker, f"--queues={queue}", f"--hostname={queue}@%h"]) for queue in QUEUES),
        Child("scheduler", [*celery, "beat", "--scheduler=celery.beat:Scheduler"]),
        *([] if offline else [Child("source reader", [*python, "quakeapp", "listen"])]),
    ]


def free_address(host: str, port: int) -> str:
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return probe.getsockname()[0]
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"Port {port} is taken: choose another with --port.") from error
        raise UserError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error


def answers(address: str, port: int) -> bool:
    with closing(http.client.HTTPConnection(address, port, timeout=1)) as connection:
        try:
            connection.request("GET", "/healthz", headers={"Host": "localhost"})
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
