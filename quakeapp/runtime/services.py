import fcntl
from types import TracebackType
from typing import Self

from filelock import FileLock

from quakeapp.runtime.home import Home, external
from quakeapp.runtime.servers import Postgres, Redis


class Services:
    """The private servers that the commands on a home share: the first in starts them, the last out stops them."""

    def __init__(self, home: Home) -> None:
        self.home = home
        kinds = {"DATABASE_URL": Postgres, "REDIS_URL": Redis}
        self.servers = [kind(home) for variable, kind in kinds.items() if not external(variable)]
        self.turn = FileLock(home.path / "services.lock")

    def __enter__(self) -> Self:
        # The kernel drops this lock when its holder dies, so a killed command is not counted as a user.
        self.use = (self.home.path / "users.lock").open("w")
        fcntl.flock(self.use, fcntl.LOCK_SH)
        try:
            self.start()
        except BaseException:
            self.leave()
            raise
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.leave()

    def start(self) -> None:
        """Start whichever server is not running."""
        with self.turn:
            for server in self.servers:
                server.start()

    def leave(self) -> None:
        with self.turn, self.use:
            try:
                fcntl.flock(self.use, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return
            for server in self.servers:
                server.stop()
