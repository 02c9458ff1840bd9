"""Opens the files that users bring, within the limits that keep memory flat."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NoReturn

import chardet

from modeling.errors import UserError

MB = 2**20
MAX_LINE = 32 * MB
# Posts pack about 5 to 20 times. Small files may pack better, so the ratio only counts beyond this size.
MAX_PACKING, FREE_UNPACKED = 200, 256 * MB
# What Windows and spreadsheets write in the seismic regions. With rarer ones allowed, short files get misread.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32"),
    *("cp1252", "cp1251", "cp1253", "cp1254", "cp1256", "cp932", "gb18030", "cp949"),
)

Row = dict[str, Any]
# Told the line and the cause of each row that cannot be read.
Reject = Callable[[int, str], None]


def refuse(line: int, cause: str) -> NoReturn:
    raise UserError(f"Line {line}: {cause}.")


def ignore(line: int, cause: str) -> None:
    """For a look ahead: the real reading reports the row."""


class InputFile:
    """An open file, unpacked if need be, that can be read from its start more than once."""

    def __init__(self, name: str, stored: IO[bytes], encoding: str = "") -> None:
        self.name = name
        self.stored = stored
        self.size = stored.seek(0, io.SEEK_END)
        stored.seek(0)
        packed = stored.read(2) == b"\x1f\x8b"
        stored.seek(0)
        self.content: Any = gzip.GzipFile(fileobj=stored) if packed else stored
        with self._explained():
            sample = self.content.read(MB)
        self.is_workbook = sample.startswith(b"PK\x03\x04")
        detected = encoding or chardet.detect(sample, max_bytes=MB, include_encodings=ENCODINGS)["encoding"]
        # A file that starts as plain ASCII may hold anything further down.
        self.encoding = "utf-8" if detected in (None, "ascii") else str(detected)
        self._text = io.TextIOWrapper(self.content, self.encoding, errors="surrogateescape")

    def head(self) -> str:
        """The first characters, by which the format is recognised."""
        return next(self.chunks(2**16), "").lstrip()

    def chunks(self, size: int = MB) -> Iterator[str]:
        with self._explained():
            self._rewind()
            while chunk := self._text.read(size):
                yield self._counted(chunk)

    def lines(self) -> Iterator[str]:
        with self._explained():
            self._rewind()
            while line := self._text.readline(MAX_LINE + 1):
                if len(line) > MAX_LINE:
                    raise UserError(f"{self.name} has a line longer than the limit of {MAX_LINE // MB} MB.")
                yield self._counted(line)

    def _rewind(self) -> None:
        self._text.seek(0)
        if self._text.read(1) != "\ufeff":
            self._text.seek(0)
        self._unpacked = 0

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise UserError(f"{self.name} is a damaged or incomplete gzip file.") from None
        except UnicodeError:
            raise UserError(f"{self.name} is not {self.encoding} text throughout; name its --encoding.") from None

    def _counted(self, text: str) -> str:
        self._unpacked += len(text)
        if self._unpacked > FREE_UNPACKED and self._unpacked > MAX_PACKING * self.stored.tell():
            raise UserError(f"{self.name} unpacks to more than the limit of {MAX_PACKING} times its size.")
        return text

    def check_decoded(self, text: str) -> None:
        """Raise ValueError where the text stands for bytes that the file's encoding does not have."""
        try:
            text.encode()
        except UnicodeEncodeError:
            raise ValueError(f"some bytes are not {self.encoding} text; name the file's --encoding") from None


@contextmanager
def open_input(path: Path | str, encoding: str = "") -> Iterator[InputFile]:
    path = Path(path)
    try:
        stored = path.open("rb")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
    with stored:
        if not stored.seekable():
            raise UserError(f"{path} is a pipe; save it to a file first.")
        yield InputFile(path.name, stored, encoding)
