import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from modeling.errors import UserError

# A socket's whole path must fit in 103 bytes on macOS and 107 on Linux.
LONGEST_PATH = 75


def is_exercise() -> bool:
    return os.environ.get("QUAKEAPP_EXERCISE") == "1"


def external(variable: str) -> str:
    """The address of a server that the install names. An exercise never uses one: it must not touch real data."""
    return "" if is_exercise() else os.environ.get(variable, "")


@dataclass(frozen=True)
class Home:
    """The data folder of one install. Only its owner can enter it, which is what guards the sockets inside."""

    path: Path

    @classmethod
    def open(cls) -> "Home":
        path = Path(os.environ.get("QUAKEAPP_HOME") or user_data_path("quakeapp")).expanduser().resolve()
        try:
            path.mkdir(parents=True, exist_ok=True)
            path.chmod(0o700)
            if is_exercise():
                path /= "exercise"
                path.mkdir(0o700, exist_ok=True)
        except OSError as error:
            raise UserError(f"Cannot keep data in {path} ({error.strerror}): set QUAKEAPP_HOME.") from error
        return cls(path)

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Held while the site runs, and while a backup is restored."""
        try:
            lock = FileLock(self.path / "up.lock").acquire(blocking=False)
        except Timeout:
            raise UserError(f"quakeapp is already running on {self.path}: stop that one first.") from None
        with lock:
            yield

    def secret_key(self) -> str:
        file = self.path / "secret-key"
        with FileLock(self.path / "secret-key.lock"):
            if not file.exists() or not file.stat().st_size:
                file.write_text(secrets.token_urlsafe(50))
            return file.read_text().strip()

    def socket_path(self) -> Path:
        """The home, by a path that is short enough for a socket and plain enough for a URL."""
        spelling = str(self.path)
        if len(spelling) <= LONGEST_PATH and spelling.isascii() and not set(spelling) & set(" ,;?#%@:"):
            return self.path
        # Not TMPDIR, which may itself be long and may differ between two commands on one home.
        links = Path(f"/tmp/quakeapp-{os.geteuid()}")
        links.mkdir(mode=0o700, exist_ok=True)
        if links.lstat().st_uid != os.geteuid():
            raise UserError(f"{links} belongs to another user: remove it, or choose a shorter QUAKEAPP_HOME.")
        link = links / hashlib.sha256(bytes(self.path)).hexdigest()[:16]
        with suppress(FileExistsError):
            link.symlink_to(self.path)
        return link
