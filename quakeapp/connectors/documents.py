"""Streams the objects of a JSON or JSON Lines file.

The decoder is the standard library's, because the faster and the streaming ones refuse or garble the half
surrogate pairs that real posts hold.
"""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from modeling.errors import UserError
from quakeapp.connectors.files import MAX_LINE, MB, InputFile, Reject, Row

# The keys under which services and people put a list of records.
LISTS = ("features", "data", "statuses", "posts", "tweets", "results", "records", "items", "rows")
# Lists that may be of any length are read an item at a time. X's "data" is not, since its "includes" follow.
LONG_LISTS = set(LISTS) - {"data"}
JSON_START = re.compile(r'\{\s*["}]|\[\s*[{\]\[]')
SPACE = re.compile(r"\s*")
TOO_DEEP = "JSON nested beyond the limit of about 1,000 levels"

decoder = json.JSONDecoder(strict=False)


def is_json(file: InputFile) -> bool:
    return not file.is_workbook and bool(JSON_START.match(file.head()))


def read_objects(file: InputFile, reject: Reject) -> Iterator[tuple[int, Row]]:
    """Each record with the line on which it starts."""
    values = _lines(file, reject) if _is_json_lines(file) else _Document(file).values()
    for line, value in values:
        for record in _records(value):
            if isinstance(record, dict):
                yield line, record
            else:
                reject(line, "not a JSON object")


def _records(value: Any) -> list[Any]:
    if isinstance(value, dict) and "includes" not in value and "text" not in value:
        return next((value[key] for key in LISTS if isinstance(value.get(key), list)), [value])
    return value if isinstance(value, list) else [value]


def _is_json_lines(file: InputFile) -> bool:
    """Whether one of the first lines is an object by itself; the very first may be a damaged one."""
    start = next(file.chunks()).lstrip()
    if not start.startswith("{") or '"FeatureCollection"' in start[:200]:
        return False
    for line in islice(filter(None, start.split("\n")), 3):
        try:
            if line.startswith("{") and decoder.decode(line):
                return True
        except (ValueError, RecursionError):
            continue
    return False


def _lines(file: InputFile, reject: Reject) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(file.lines(), 1):
        if line.isspace():
            continue
        try:
            file.check_decoded(line)
            yield number, decoder.decode(line)
        except json.JSONDecodeError as error:
            reject(number, f"not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})")
        except ValueError as error:
            reject(number, str(error))
        except RecursionError:
            reject(number, TOO_DEEP)


class _Document:
    """Walks JSON text with one record in memory at a time."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.chunks = file.chunks()
        self.text = ""
        self.position = 0
        self.line = 1

    def values(self) -> Iterator[tuple[int, Any]]:
        while mark := self._peek():
            yield from self._items() if mark == "[" else self._object()

    def _items(self) -> Iterator[tuple[int, Any]]:
        for _ in self._members("[", "]"):
            yield self.line, self._value()

    def _object(self) -> Iterator[tuple[int, Any]]:
        line, fields, is_wrapper = self.line, {}, False
        for _ in self._members("{", "}"):
            key = str(self._value())
            self._expect(":")
            if key in LONG_LISTS and self._peek() == "[":
                is_wrapper = True
                yield from self._items()
            else:
                fields[key] = self._value()
        if not is_wrapper:
            yield line, fields

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._expect(opening)
        while self._peek() != closing:
            yield
            if self._peek() != closing:
                self._expect(",")
        self._expect(closing)

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = decoder.raw_decode(self.text, self.position)
                # A number may go on in the next chunk.
                if len(self.text) - end > 32 or not self._read_more():
                    self.file.check_decoded(self.text[self.position : end])
                    self._advance(end)
                    return value
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or len(self.text) - error.pos < 32
                if not (cut_short and self._read_more()):
                    self._advance(error.pos)
                    raise self._fault(f"not valid JSON ({error.msg.removesuffix(' at')})") from None
            except ValueError as error:
                raise self._fault(str(error)) from None
            except RecursionError:
                raise self._fault(TOO_DEEP) from None

    def _peek(self) -> str:
        """The next character that is not a space; nothing at the end of the file."""
        while True:
            self._advance(SPACE.match(self.text, self.position).end())  # type: ignore[union-attr]
            if self.position < len(self.text) or not self._read_more():
                return self.text[self.position : self.position + 1]

    def _expect(self, mark: str) -> None:
        if (found := self._peek()) != mark:
            raise self._fault(f"not valid JSON (expected {mark!r})" if found else "the JSON is cut short")
        self.position += 1

    def _advance(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position

    def _read_more(self) -> bool:
        if len(self.text) - self.position > MAX_LINE:
            raise self._fault(f"a record is larger than the limit of {MAX_LINE // MB} MB")
        if chunk := next(self.chunks, ""):
            self.text, self.position = self.text[self.position :] + chunk, 0
        return bool(chunk)

    def _fault(self, cause: str) -> UserError:
        return UserError(f"{self.file.name}, line {self.line}: {cause}.")
