"""The plain corpus table, our own export of it, and what the other layouts share with them."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from typing import Any

from annotation.records import (
    MAX_NAME,
    MAX_NOTE,
    MAX_TEXT,
    MAX_VOTES_PER_ITEM,
    CorpusRecord,
    FlagRecord,
    RulingRecord,
    VoteRecord,
)
from modeling.damage.labels import LABELS
from modeling.errors import UserError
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
SPLITS = {"evaluation": True, "training": False}

Parser = Callable[[Row], CorpusRecord | None]


def parser_for(table: Table) -> Parser:
    if "text" not in table.header:
        found = ", ".join(filter(None, table.header))[:200]
        problem = f"has no text column; its columns are: {found}" if found else "is empty"
        raise UserError(f"{table.file.name} {problem}.")
    return parse_export if "imported_label" in table.header else parse_row


def parse_rows(table: Table, parse: Parser) -> Iterator[CorpusRecord | None]:
    for line, row in table:
        try:
            yield parse(row)
        except ValueError as error:
            table.reject(line, str(error))


def parse_post(row: Row) -> CorpusRecord:
    return CorpusRecord(
        # Labelling tools number the rows themselves, and hand back the source's id beside their own.
        id=cell(row.get("external_id") or row.get("id")),
        text=cell(row.get("text"), MAX_TEXT),
        event=cell(row.get("event")),
        lang=cell(row.get("lang")).lower(),
    )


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


def parse_export(row: Row) -> CorpusRecord:
    record = parse_row(row)
    record.campaign = cell(row.get("campaign"))
    record.origin = cell(row.get("origin"))
    record.imported_label = label(row["imported_label"])
    record.is_evaluation = SPLITS.get(cell(row.get("split")))
    record.votes_per_item = _whole_number(row.get("votes_per_item"), MAX_VOTES_PER_ITEM)
    try:
        record.votes = tuple(_vote(vote) for vote in _nested(row.get("votes")) or ())
        record.flags = tuple(
            FlagRecord(annotator=cell(flag["annotator"]), note=cell(flag["note"], MAX_NOTE))
            for flag in _nested(row.get("flags")) or ()
        )
        if ruling := _nested(row.get("ruling")):
            record.ruling = _ruling(ruling)
    except (json.JSONDecodeError, RecursionError, KeyError, TypeError):
        raise ValueError("the votes, flags or ruling are not as the export wrote them") from None
    return record


def cell(value: Any, limit: int = MAX_NAME) -> str:
    if value is None:
        return ""
    if isinstance(value, list | dict):
        raise ValueError(f"expected plain text, not {str(value)[:40]}")
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    if len(text) > limit:
        raise ValueError(f"{text[:20]!r}... is longer than the limit of {limit:,} characters")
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


def seconds(value: Any) -> float | None:
    if not (written := cell(value)):
        return None
    if not 0 <= float(written) < float("inf"):
        raise ValueError(f"{written} is not a number of seconds")
    return float(written)


def _nested(value: Any) -> Any:
    """JSON Lines nests what a CSV cell holds as JSON text."""
    return json.loads(value or "null") if isinstance(value, str) else value


def _whole_number(value: Any, limit: int) -> int | None:
    if not (written := cell(value)):
        return None
    if not (written.isdecimal() and 1 <= int(written) <= limit):
        raise ValueError(f"{written!r} is not a whole number from 1 to {limit}")
    return int(written)


def _time(value: str | None) -> datetime | None:
    return datetime.fromisoformat(value) if value else None


def _vote(fields: Row) -> VoteRecord:
    if not label(fields["label"]):
        raise ValueError("a vote has no label")
    return VoteRecord(
        annotator=cell(fields["annotator"]),
        label=label(fields["label"]),
        guidelines_version=_whole_number(fields.get("guidelines_version"), 2**15 - 1),
        seconds=seconds(fields.get("seconds")),
        cast_at=_time(fields.get("cast_at")),
    )


def _ruling(fields: Row) -> RulingRecord:
    return RulingRecord(
        adjudicator=cell(fields["adjudicator"]),
        label=label(fields["label"]),
        note=cell(fields.get("note"), MAX_NOTE),
        made_at=_time(fields.get("made_at")),
    )
