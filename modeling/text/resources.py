"""Language resources: fetched once from their makers, pinned and checksummed, or read from the admin's folder."""

import hashlib
import os
from pathlib import Path

from modeling.errors import UserError

FOLDER_SETTING = "QUAKEAPP_LANGUAGE_RESOURCES"


class UnavailableError(UserError):
    """A resource is neither on this machine nor to be had from its maker."""

    def __init__(self, resource: str, fault: str = "could not be downloaded") -> None:
        super().__init__(f"{resource} {fault}; put the published one in a folder and name that in {FOLDER_SETTING}.")


def provided(name: str) -> Path | None:
    """The file or folder of that name anywhere under the folder that the admin names, if there is one."""
    folder = os.environ.get(FOLDER_SETTING)
    return next(Path(folder).rglob(name), None) if folder else None


def verified(path: Path, sha256: str) -> Path:
    if not path.is_file():
        raise UnavailableError(str(path), "is missing")
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != sha256:
            raise UnavailableError(str(path), "has the wrong checksum")
    return path
