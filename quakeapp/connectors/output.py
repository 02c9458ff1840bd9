"""Tables on their way out, as CSV that is safe to open in a spreadsheet or as JSON Lines."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, Protocol

import orjson

FORMATS = ["csv", "jsonl"]
FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r")


class Writable(Protocol):
    def write(self, text: str, /) -> object: ...


class Echo:
    def write(self, text: str) -> str:
        return text


def cell(value: Any) -> Any:
    if isinstance(value, str):
        # Text that starts with a quote before a mark gets one too, so that `restore_cell` can always undo this.
        return f"'{value}" if value.lstrip("'").startswith(FORMULA_MARKS) else value
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    if isinstance(value, list | dict):
        return orjson.dumps(value).decode()
    return value


def restore_cell(text: str) -> str:
    """The text of a CSV cell as it was before export made it safe."""
    return text[1:] if text.startswith("'") and text.lstrip("'").startswith(FORMULA_MARKS) else text


def table_lines(columns: Sequence[str], rows: Iterable[Sequence[Any]], format: str = "csv") -> Iterator[str]:
    if format == "jsonl":
        options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z
        yield from (orjson.dumps(dict(zip(columns, row, strict=True)), option=options).decode() for row in rows)
    else:
        writer = csv.writer(Echo())
        yield writer.writerow(map(cell, columns))
        yield from (writer.writerow(map(cell, row)) for row in rows)


def write_table(stream: Writable, columns: Sequence[str], rows: Iterable[Sequence[Any]], format: str = "csv") -> None:
    for line in table_lines(columns, rows, format):
        stream.write(line)
