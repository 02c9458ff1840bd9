"""Downloads and what is built from them, shared by all of a user's homes."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path


def cache_root() -> Path:
    # Root runs PostgreSQL as another user, who cannot reach programs under root's own home.
    default = Path("/var/cache/quakeapp") if os.geteuid() == 0 else user_cache_path("quakeapp")
    return Path(os.environ.get("QUAKEAPP_CACHE") or default).absolute()


def conda_channel() -> str:
    return os.environ.get("QUAKEAPP_CONDA_CHANNEL", "conda-forge")


def cached(name: str, build: Callable[[Path], None]) -> Path:
    """Return the cache's folder of that name, calling `build` to fill it the first time.

    The name should carry a version. An interrupted build is started again, and concurrent callers wait for one.
    """
    folder = cache_root() / name
    # A marker and not a rename, because installed programs remember where they were put.
    marker = folder / ".complete"
    if not marker.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not marker.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                build(folder)
                marker.touch()
    return folder
