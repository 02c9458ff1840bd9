"""A home's own PostgreSQL and Redis. They listen on sockets inside the home, and on no network address."""

import logging
import os
import pwd
import shutil
import signal
import socket
import subprocess
import threading
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from modeling.errors import UserError
from quakeapp.runtime.home import Home
from quakeapp.runtime.programs import programs

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.01


class Server(ABC):
    name: str
    socket_name: str
    pid_name: str

    def __init__(self, home: Home) -> None:
        self.home = home
        self.folder = home.path / self.name
        self.log = home.path / f"{self.name}.log"

    @abstractmethod
    def launch(self) -> subprocess.Popen[bytes]: ...

    @property
    def socket(self) -> Path:
        return self.home.socket_path() / self.name / self.socket_name

    def is_running(self) -> bool:
        # The socket tells, and the pid file cannot: after a power cut its number may be another program's.
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(self.socket)) == 0

    def is_ready(self) -> bool:
        return self.is_running()

    def start(self) -> None:
        if self.is_running():
            return
        process = self.launch()
        # Reap it at once if it dies: PostgreSQL will not start beside its own zombie.
        reaper = threading.Thread(target=process.wait, daemon=True)
        reaper.start()
        while not self.is_ready():
            reaper.join(POLL_SECONDS)
            if not reaper.is_alive():
                raise self.failure()

    def stop(self) -> None:
        pid_file = self.folder / self.pid_name
        if self.is_running():
            os.kill(int(pid_file.read_text().split()[0]), signal.SIGINT)
            deadline = time.monotonic() + 120
            while pid_file.exists() and time.monotonic() < deadline:
                time.sleep(POLL_SECONDS)

    def spawn(self, command: list[str | Path], folder: Path, **options: Any) -> subprocess.Popen[bytes]:
        # A session of its own, so that Ctrl-C on one command does not stop a server that another is using.
        with self.log.open("ab") as log:
            return subprocess.Popen(
                command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True, **options
            )

    def failure(self) -> UserError:
        return UserError(f"The private {self.name} server did not start: {self.log} says why.")


class Redis(Server):
    name = "redis"
    socket_name = "redis.sock"
    pid_name = "redis.pid"

    def launch(self) -> subprocess.Popen[bytes]:
        self.folder.mkdir(exist_ok=True)
        options = ["--port", "0", "--unixsocket", self.socket_name, "--pidfile", self.pid_name, "--save", ""]
        return self.spawn([programs() / "redis-server", *options, "--loglevel", "warning"], self.folder)


class Postgres(Server):
    name = "postgres"
    socket_name = ".s.PGSQL.5432"
    pid_name = "postmaster.pid"
    options = {
        "listen_addresses": "",
        "port": "5432",
        "unix_socket_directories": ".",
        "jit": "off",
        "shared_buffers": "256MB",
        "work_mem": "32MB",
        "max_wal_size": "2GB",
        "random_page_cost": "1.1",
        "autovacuum_naptime": "10s",
        "log_checkpoints": "off",
    }

    def is_ready(self) -> bool:
        # It accepts connections while it recovers from a crash, only to turn them away.
        return self.is_running() and "ready" in (self.folder / self.pid_name).read_text().split()[-1:]

    def launch(self) -> subprocess.Popen[bytes]:
        if not self.folder.exists():
            self.create()
        self.clear_stale_locks()
        # The data stays with the major version that wrote it, whichever a later release prefers.
        major = int((self.folder / "PG_VERSION").read_text())
        options = [f"--{name}={value}" for name, value in self.options.items()]
        return self.run_in(self.folder, programs(major) / "postgres", *options)

    def clear_stale_locks(self) -> None:
        """After a power cut the number in them may be another program's, which PostgreSQL would take for itself."""
        for lock in (self.folder / self.pid_name, self.folder / f"{self.socket_name}.lock"):
            with suppress(FileNotFoundError, psutil.NoSuchProcess):
                number = lock.read_text().partition("\n")[0]
                owner = psutil.Process(int(number)) if number.isdecimal() else None
                if not owner or owner.name() != "postgres" or owner.status() == psutil.STATUS_ZOMBIE:
                    lock.unlink()

    def create(self) -> None:
        initdb = programs() / "initdb"
        logger.info("Creating a database in %s...", self.home.path)
        draft = self.folder.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        if os.geteuid() == 0:
            account = pwd.getpwnam(os.environ.get("QUAKEAPP_POSTGRES_USER", "nobody"))
            os.chown(draft, account.pw_uid, account.pw_gid)
        options = ["--username=quakeapp", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        if self.run_in(draft, initdb, *options, "--locale-provider=builtin", "--builtin-locale=C.UTF-8").wait():
            raise self.failure()
        draft.rename(self.folder)

    def run_in(self, folder: Path, program: Path, *options: str) -> subprocess.Popen[bytes]:
        if os.geteuid() != 0:
            return self.spawn([program, "-D", folder, *options], folder)
        # PostgreSQL refuses to run as root. Its user cannot walk down through the private home,
        # so it is started inside its folder and finds it as its working directory.
        owner = folder.stat()
        command: list[str | Path] = [program, "-D", "/proc/self/cwd", *options]
        return self.spawn(command, folder, user=owner.st_uid, group=owner.st_gid, extra_groups=[])
