"""Reads a table from CSV, TSV, xlsx, JSON or JSON Lines, as people really save them."""

import csv
import re
import zipfile
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from modeling.errors import UserError
from modeling.text.cleaning import fold
from quakeapp.connectors.documents import is_json, read_objects
from quakeapp.connectors.files import MB, InputFile, Reject, Row, open_input, refuse

SEPARATORS = ",;\t|"
# How far down the header may stand, below a title and export details.
HEADER_SEARCH = 50
JSON_BELOW = re.compile(r'\n\[?\s?\{\s{0,20}"')
MAX_WORKBOOK = 1024 * MB

Columns = Mapping[str, Sequence[str]]
Cells = Iterator[tuple[int, Sequence[Any]]]


def normalise(name: Any) -> str:
    """A column's name without case, accents and punctuation: " Tweet ID" is "tweet_id"."""
    return "" if name is None else re.sub(r"[\W_]+", "_", fold(str(name))).strip("_")


class Table:
    """Rows as (line number, cells by column name).

    `columns` maps our names to their synonyms, best first; other columns keep their normalised header. Cells of
    text files are strings, while workbooks and JSON also give numbers, times and None.
    """

    def __init__(self, file: InputFile, columns: Columns, required: Collection[str], reject: Reject) -> None:
        self.file = file
        self.reject = reject
        # Whether "" in a table of one column is a row. A blank line never is.
        self.keeps_empty = False
        self.spellings = {
            name: [normalise(spelling).replace("_", "") for spelling in (name, *synonyms)]
            for name, synonyms in columns.items()
        }
        self.header: list[str] = []
        # The header as it is written, with its line number.
        self.title_row: tuple[int, Sequence[Any]] = (0, ())
        self.is_json = is_json(file)
        if file.is_workbook:
            self.rows = self._workbook_rows()
        else:
            self.rows = self._json_rows() if self.is_json else self._text_rows()
        self.require(*required)

    def require(self, *names: str) -> None:
        if missing := [name for name in names if name not in self.header]:
            if not self.is_json and not self.file.is_workbook and JSON_BELOW.search(self.file.head()):
                raise UserError(f"{self.file.name} has something above its JSON, such as a comment; remove that.")
            found = ", ".join(filter(None, self.header))[:200]
            fault = f"has no {' or '.join(missing)} column; its columns are: {found}" if found else "is empty"
            raise UserError(f"{self.file.name} {fault}.")

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        return self.rows

    def _names(self, cells: Iterable[Any]) -> list[str]:
        names = [normalise(cell) for cell in cells]
        compact = [name.replace("_", "") for name in names]
        for ours, spellings in self.spellings.items():
            if match := next((spelling for spelling in spellings if spelling in compact), None):
                names[compact.index(match)] = ours
        # Of two columns with one name, the first keeps it.
        first = {name: index for index, name in reversed(list(enumerate(names)))}
        return [f"{name}_{index + 1}" if name and first[name] != index else name for index, name in enumerate(names)]

    def _likeness(self, cells: Iterable[Any]) -> tuple[int, bool]:
        """How much a row looks like the header: by the names of ours that it holds, else by not being empty."""
        names = self._names(cells)
        return len(self.spellings.keys() & names), any(names)

    def _json_rows(self) -> Iterator[tuple[int, Row]]:
        names = lru_cache(256)(self._names)
        objects = read_objects(self.file, self.reject)
        rows = ((line, dict(zip(names(tuple(record)), record.values(), strict=True))) for line, record in objects)
        # Objects may leave out their empty fields, so the first alone does not tell the columns.
        first = list(islice(rows, HEADER_SEARCH))
        self.header = list(dict.fromkeys(name for _, row in first for name in row))
        blank = dict.fromkeys(self.header)
        return ((line, blank | row) for line, row in chain(first, rows))

    def _workbook_rows(self) -> Iterator[tuple[int, Row]]:
        import openpyxl

        try:
            if sum(part.file_size for part in zipfile.ZipFile(self.file.content).infolist()) > MAX_WORKBOOK:
                raise UserError(f"{self.file.name} unpacks to more than the limit of {MAX_WORKBOOK // MB} MB.")
            sheets = openpyxl.load_workbook(self.file.content, read_only=True, data_only=True).worksheets
        except (zipfile.BadZipFile, KeyError, OSError, ValueError, SyntaxError):
            raise UserError(f"{self.file.name} is not a readable xlsx workbook; unpack it if it is a zip.") from None
        tops = [(sheet, *row) for sheet in sheets for row in islice(self._sheet_cells(sheet), HEADER_SEARCH)]
        if not tops:
            return iter(())
        sheet, start, header = max(tops, key=lambda top: self._likeness(top[2]))
        width = len(header)
        body = islice(self._sheet_cells(sheet), start, None)
        return self._rows((start, header), ((line, [*cells, *[None] * width][:width]) for line, cells in body))

    def _sheet_cells(self, sheet: Any) -> Cells:
        # Some programs write a wrong size, which would cut the sheet short.
        sheet.reset_dimensions()
        try:
            yield from enumerate(sheet.iter_rows(values_only=True), 1)
        except (zipfile.BadZipFile, ValueError, SyntaxError):
            raise UserError(f"{self.file.name} is a damaged workbook.") from None

    def _text_rows(self) -> Iterator[tuple[int, Row]]:
        top = [line[: 2**16] for line in islice(self.file.lines(), HEADER_SEARCH)]
        if not top:
            return iter(())
        start = max(
            range(len(top)), key=lambda index: self._likeness(re.split(f"[{SEPARATORS}]", top[index], maxsplit=999))
        )
        try:
            separator = csv.Sniffer().sniff(top[start][:2000], SEPARATORS).delimiter
        except csv.Error:
            # A single column, in whose cells a comma is just a comma.
            separator = "\x1f"
        cells = self._split(islice(enumerate(self.file.lines(), 1), start, None), separator)
        return self._rows(next(cells, self.title_row), cells)

    def _split(self, lines: Iterator[tuple[int, str]], separator: str) -> Cells:
        taken: list[tuple[int, str]] = []
        again: deque[tuple[int, str]] = deque()

        def feed() -> Iterator[str]:
            while line := again.popleft() if again else next(lines, None):
                taken.append(line)
                yield line[1]

        while True:
            try:
                for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
                    for _, text in taken:
                        self.file.check_decoded(text)
                    yield taken[0][0], cells
                    taken.clear()
                return
            except csv.Error as error:
                # A stray quote swallows the lines below it, so those are read again.
                number, text = taken[0]
                again.extendleft(reversed(taken[1:]))
                if len(text) > csv.field_size_limit():
                    self.reject(number, f"a cell is longer than the limit of {csv.field_size_limit():,} characters")
                elif separator in ",;":
                    self.reject(number, f"a quotation mark is out of place ({error})")
                else:
                    # With other separators, many programs quote nothing.
                    yield number, text.rstrip("\n").split(separator)
            except ValueError as error:
                self.reject(taken[0][0], str(error))
            taken.clear()

    def _rows(self, title_row: tuple[int, Sequence[Any]], body: Cells) -> Iterator[tuple[int, Row]]:
        _, header = self.title_row = title_row
        names = self.header = self._names(header)
        while names and not names[-1]:
            names.pop()

        def rows() -> Iterator[tuple[int, Row]]:
            for line, cells in body:
                is_blank = _is_empty(cells) and not (self.keeps_empty and len(cells) == len(names) == 1)
                # Files that were joined end to end repeat their header.
                if is_blank or cells == header:
                    continue
                if len(cells) == len(names) or (len(cells) > len(names) and _is_empty(cells[len(names) :])):
                    yield line, dict(zip(names, cells, strict=False))
                else:
                    self.reject(line, f"{len(cells)} cells where the header has {len(names)}")

        return rows()


def _is_empty(cells: Sequence[Any]) -> bool:
    for cell in cells:  # noqa: SIM110 - a generator would cost each row more than the test does.
        if cell is not None and str(cell).strip():
            return False
    return True


@contextmanager
def read_table(
    path: Path | str, columns: Columns, required: Collection[str] = (), reject: Reject = refuse, encoding: str = ""
) -> Iterator[Table]:
    """Open a table. A row that cannot be split into cells goes to `reject`, which by default raises UserError."""
    with open_input(path, encoding) as file:
        yield Table(file, columns, required, reject)
