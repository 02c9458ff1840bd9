"""A file as a stream of records, with an account of what was read and what could not be."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from modeling.errors import UserError
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.files import InputFile, Reject, ignore
from quakeapp.connectors.recognition import Contents, Parser
from quakeapp.connectors.values import AmbiguousError

COUNTS = ("read", "added", "updated", "skipped", "rejected")
SURVEYED_ROWS = 200
KEPT_REJECTIONS = 1000


@dataclass
class Report:
    file: str
    format: str = ""
    source: str = ""
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    rejections: list[str] = field(default_factory=list)
    # Why the file, or the rest of it, could not be read.
    error: str = ""

    def totals(self) -> dict[str, int]:
        return {name: self.counts[name] for name in COUNTS}

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"counts": self.totals()}


def records_of(raw: Any, parse: Parser, conventions: Conventions) -> list[Any]:
    """Run a parser. Whatever is wrong with the row, such as a list where an object belongs, is a ValueError."""
    try:
        parsed = parse(raw, conventions)
    except KeyError as error:
        raise ValueError(f"the field {error} is missing") from None
    except (TypeError, AttributeError, IndexError, OverflowError, RecursionError):
        raise ValueError("a field is not of the type that this format gives it") from None
    return parsed if isinstance(parsed, list) else [parsed] if parsed else []


class Reading:
    """Iterates over a file's records. `on_reject` hears of each bad row as it is met."""

    def __init__(
        self,
        file: InputFile,
        recognise: Callable[[InputFile, Reject], Contents],
        conventions: Conventions,
        report: Report,
        on_reject: Callable[[str], object] | None = None,
    ) -> None:
        self.file = file
        self.recognise = recognise
        self.conventions = replace(conventions, notes=set())
        self.on_reject = on_reject
        self.glance = recognise(file, ignore)
        self.report = report
        report.format = self.glance.format
        self._survey()

    def _survey(self) -> None:
        """Refuse, before anything is stored, a file that is mostly ambiguous: even its readable rows may be wrong."""
        doubts: list[str] = []
        rows = 0
        for rows, (line, raw) in enumerate(self.glance.rows, 1):
            try:
                records_of(raw, self.glance.parse, self.conventions)
            except AmbiguousError as error:
                if rows <= SURVEYED_ROWS:
                    doubts.append(f"{self.file.name}, {self.glance.unit} {line}: {error}.")
            except ValueError:
                pass
            if self.conventions.met_ambiguous_date and self.conventions.dates:
                # A date such as 25/04 has settled those above it.
                self.conventions.met_ambiguous_date = False
                self.glance = self.recognise(self.file, ignore)
                self._survey()
                return
            if rows >= SURVEYED_ROWS and not self.conventions.met_ambiguous_date:
                break
        if len(doubts) > min(rows, SURVEYED_ROWS) / 2:
            raise UserError(doubts[0])

    def __iter__(self) -> Iterator[Any]:
        return self.records()

    def records(self, limit: int | None = None) -> Iterator[Any]:
        contents, counts = self.recognise(self.file, self.reject), self.report.counts
        try:
            for line, raw in islice(contents.rows, limit):
                try:
                    records = records_of(raw, contents.parse, self.conventions)
                except ValueError as error:
                    self.reject(line, str(error))
                    continue
                counts["read"] += len(records) or 1
                if not records:
                    counts["skipped"] += 1
                yield from records
        finally:
            self.report.notes += self._assumptions()

    def reject(self, line: int, cause: str) -> None:
        message = f"{self.glance.unit} {line}: {cause}"
        self.report.counts.update(read=1, rejected=1)
        if len(self.report.rejections) < KEPT_REJECTIONS:
            self.report.rejections.append(message)
        if self.on_reject:
            self.on_reject(f"{self.file.name}, {message}.")

    def _assumptions(self) -> list[str]:
        notes = sorted(self.conventions.notes)
        if not self.file.is_workbook and not self.file.encoding.lower().startswith("utf"):
            notes.append(f"The text was read as {self.file.encoding}; --encoding overrides that.")
        return notes
