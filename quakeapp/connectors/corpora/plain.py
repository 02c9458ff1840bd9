"""The plain corpus table, and what the other layouts share with it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from annotation.records import (
    MAX_NAME,
    CorpusRecord,
    VoteRecord,
)
from modeling.damage.labels import LABELS
from modeling.errors import UserError
from quakeapp.connectors import values
from quakeapp.connectors.files import Row
from quakeapp.connectors.tables import Table, normalise

COLUMNS = {
    "id": ("tweet_id", "post_id", "status_id"),
    "text": ("tweet_text", "full_text", "tweet", "post", "message", "content", "body"),
    "event": ("disaster",),
    "label": ("labels", "class", "category"),
    "lang": ("language",),
    "gold": ("is_gold",),
}
YES, NO = {"true", "yes", "1"}, {"false", "no", "0", ""}

Parser = Callable[[Row], CorpusRecord | None]


def require_text(table: Table) -> None:
    if "text" not in table.header:
        found = ", ".join(filter(None, table.header))[:200]
        problem = f"has no text column; its columns are: {found}" if found else "is empty"
        raise UserError(f"{table.file.name} {problem}.")


def parse_rows(table: Table, parse: Parser) -> Iterator[CorpusRecord | None]:
    for line, row in table:
        try:
            yield parse(row)
        except ValueError as error:
            table.reject(line, str(error))


def parse_post(row: Row) -> CorpusRecord:
    return CorpusRecord(
        # Labelling tools number the rows themselves, and hand back the source's id beside their own.
        id=_source_id(row.get("external_id") or row.get("id")),
        text=values.post_text(row.get("text")),
        event=cell(row.get("event")),
        lang=values.language(row.get("lang")),
    )


def _source_id(value: Any) -> str:
    try:
        return values.identifier(value)
    except values.AmbiguousError:
        raise ValueError(f"a spreadsheet has rounded the id {value}; save the column as text, or delete it") from None


def parse_row(row: Row) -> CorpusRecord:
    record = parse_post(row)
    record.label = label(row.get("label"))
    gold = cell(row.get("gold")).lower()
    if gold not in YES and gold not in NO:
        raise ValueError(f"gold is {gold!r}; write yes or no")
    record.is_gold = gold in YES
    if record.is_gold and not record.label:
        raise ValueError("a gold post needs a label")
    return record


def cell(value: Any, limit: int = MAX_NAME) -> str:
    text = values.label(value)
    if len(text) > limit:
        raise ValueError(f"{values.shown(text)} is longer than the limit of {limit:,} characters")
    return text


def label(value: Any) -> str:
    """One of our labels, however it is spaced and capitalised; empty for none."""
    if isinstance(value, list):
        if len(value) > 1:
            raise ValueError(f"a post takes one label, not {len(value)}")
        value = value[0] if value else None
    return _label(cell(value))


@lru_cache(64)
def _label(written: str) -> str:
    name = normalise(written)
    if written and name not in LABELS:
        raise ValueError(f"the label {written!r} is not one of {', '.join(LABELS)}")
    return name


def majority(votes: Iterable[VoteRecord]) -> str:
    """What another tool's annotators settled on: the label of more than half of them."""
    counts = Counter(vote.label for vote in votes)
    return next((name for name, count in counts.items() if 2 * count > counts.total()), "")


def pool_votes(records: Iterable[CorpusRecord | None]) -> Iterator[CorpusRecord]:
    """Join the records of an export that repeats a post for each of its annotators."""
    posts: dict[tuple[str, str], CorpusRecord] = {}
    for record in filter(None, records):
        first = posts.setdefault((record.id, record.text), record)
        if first is not record:
            first.votes += record.votes
    for record in posts.values():
        record.label = record.label or majority(record.votes)
        yield record
