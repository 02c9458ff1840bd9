"""Our own export, with its votes, flags and rulings."""

import json
from datetime import datetime
from typing import Any

from annotation.records import (
    MAX_GUIDELINES_VERSION,
    MAX_NOTE,
    MAX_SECONDS,
    MAX_VOTES_PER_ITEM,
    CorpusRecord,
    FlagRecord,
    RulingRecord,
    VoteRecord,
)
from quakeapp.connectors import values
from quakeapp.connectors.corpora import plain
from quakeapp.connectors.corpora.plain import cell, label
from quakeapp.connectors.files import Row
from quakeapp.connectors.output import restore_cell

IS_EVALUATION = {"evaluation": True, "training": False}


def parse_row(row: Row) -> CorpusRecord:
    try:
        return _parse(row if isinstance(row["votes"], list) else _from_spreadsheet(row))
    except (json.JSONDecodeError, RecursionError, KeyError, TypeError):
        raise ValueError("the votes, flags or ruling are not as the export wrote them") from None


def _from_spreadsheet(row: Row) -> Row:
    row = {name: restore_cell(value) if isinstance(value, str) else value for name, value in row.items()}
    return row | {name: json.loads(row.get(name) or "null") for name in ("votes", "flags", "ruling")}


def _parse(row: Row) -> CorpusRecord:
    record = plain.parse_row(row)
    # Its entities were resolved on the way in, and must not be again.
    record.text = values.text(row["text"])
    record.campaign, record.origin = cell(row.get("campaign")), values.text(row.get("origin"))
    record.is_evaluation = IS_EVALUATION.get(cell(row.get("split")))
    record.votes_per_item = _whole_number(row.get("votes_per_item"), "votes_per_item", MAX_VOTES_PER_ITEM)
    record.votes = tuple(map(_vote, row["votes"] or ()))
    record.flags = tuple(map(_flag, row.get("flags") or ()))
    record.ruling = _ruling(row["ruling"]) if row.get("ruling") else None
    # A label that nothing in the row accounts for has been typed in since, and counts as imported.
    imported = label(row["imported_label"])
    if record.ruling or row.get("state") == "copy" or record.label in ("", imported or plain.majority(record.votes)):
        record.imported_label = imported
    return record


def _whole_number(value: Any, name: str, limit: int) -> int | None:
    number = values.number(value, name, 1, limit)
    return None if number is None else int(number)


def _time(value: str | None) -> datetime | None:
    return datetime.fromisoformat(value) if value else None


def _vote(fields: Row) -> VoteRecord:
    if not label(fields["label"]):
        raise ValueError("a vote has no label")
    return VoteRecord(
        annotator=cell(fields["annotator"]),
        label=label(fields["label"]),
        guidelines_version=_whole_number(fields.get("guidelines_version"), "version", MAX_GUIDELINES_VERSION),
        seconds=values.number(fields.get("seconds"), "seconds", 0, MAX_SECONDS),
        cast_at=_time(fields.get("cast_at")),
    )


def _flag(fields: Row) -> FlagRecord:
    return FlagRecord(annotator=cell(fields["annotator"]), note=cell(fields["note"], MAX_NOTE))


def _ruling(fields: Row) -> RulingRecord:
    return RulingRecord(
        adjudicator=cell(fields["adjudicator"]),
        label=label(fields["label"]),
        note=cell(fields.get("note"), MAX_NOTE),
        made_at=_time(fields.get("made_at")),
    )
