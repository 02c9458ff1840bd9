"""A model as one zip file. Nothing in it is ever imported, unpickled or run."""

import gzip
import io
import lzma
import re
import zipfile
import zlib
from pathlib import Path

from modeling.errors import UserError
from quakeapp.registry.models import ModelVersion

MB = 2**20
LARGEST, LARGEST_UNPACKED, MOST_FILES = 100 * MB, 500 * MB, 30
DATA_FILE = re.compile(r"[\w-]{1,80}\.(json|json\.gz|json\.xz|csv|npy|npz|safetensors)", re.ASCII)
FAULTS = (zipfile.BadZipFile, lzma.LZMAError, zlib.error, OSError, EOFError, RuntimeError, ValueError)


def pack(version: ModelVersion) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in version.files.order_by("name").values_list("name", "content"):
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


def check(content: bytes) -> None:
    """What the table of contents alone can tell, and so at once."""
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except FAULTS as error:
        raise UserError("This is not a zip file. Upload a model as it was downloaded.") from error
    if len(members) > MOST_FILES or sum(member.file_size for member in members) > LARGEST_UNPACKED:
        raise UserError(f"A model has at most {MOST_FILES} files, and {LARGEST_UNPACKED // MB} MB unpacked.")
    for member in members:
        if not DATA_FILE.fullmatch(member.filename):
            raise UserError(f"A model holds only data files, with no folders, and {member.filename[:80]!r} is not one.")
    if "card.json" not in (member.filename for member in members):
        raise UserError("This is not a model: it has no card.json.")


def unpack(content: bytes, folder: Path) -> None:
    check(content)
    try:
        zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
        if sum(map(inflated_size, folder.iterdir())) > LARGEST_UNPACKED:
            raise UserError(f"The model's files inflate to more than {LARGEST_UNPACKED // MB} MB.")
    except FAULTS as error:
        raise UserError(f"The file is damaged: {error}.") from error


def inflated_size(path: Path) -> int:
    if path.suffix == ".npz":
        with zipfile.ZipFile(path) as arrays:
            return sum(member.file_size for member in arrays.infolist())
    if path.suffix in (".gz", ".xz"):
        with (gzip if path.suffix == ".gz" else lzma).open(path) as stream:
            return stream.seek(LARGEST_UNPACKED + 1)
    return path.stat().st_size
