"""Label Studio's exports: JSON has an object per task; JSON-MIN and CSV have a row per annotation."""

from typing import Any

from annotation.records import MAX_SECONDS, CorpusRecord, VoteRecord
from modeling.damage.labels import LABELS
from quakeapp.connectors import values
from quakeapp.connectors.corpora.plain import cell, label, majority, parse_post
from quakeapp.connectors.files import Row
from quakeapp.connectors.tables import normalise


def parse_task(task: Row) -> CorpusRecord:
    try:
        record = parse_post({"id": task.get("id"), "text": task["data"]["text"]} | task["data"])
        record.votes = tuple(
            _vote(annotation["completed_by"], choice, annotation.get("lead_time"))
            for annotation in task["annotations"]
            for result in annotation["result"]
            if not annotation.get("was_cancelled") and (choice := label(result["value"].get("choices")))
        )
    except (AttributeError, KeyError, TypeError):
        raise ValueError("not a Label Studio task with a text and choices") from None
    record.label = majority(record.votes)
    return record


def parse_annotation(row: Row) -> CorpusRecord:
    record = parse_post(row)
    if row["annotation_id"]:
        record.votes = (_vote(row["annotator"], _choice(row), row.get("lead_time")),)
    return record


def _choice(row: Row) -> str:
    # Each project names the column of its choices as it likes.
    choices = {normalise(value) for name, value in row.items() if name != "text"}.intersection(LABELS)
    if len(choices) != 1:
        raise ValueError(f"expected one choice among {', '.join(LABELS)}, and found {len(choices)}")
    return choices.pop()


def _vote(annotator: Any, choice: str, lead_time: Any) -> VoteRecord:
    name = annotator["email"] if isinstance(annotator, dict) else annotator
    return VoteRecord(
        annotator=cell(f"label-studio:{name}"),
        label=choice,
        seconds=values.number(lead_time, "lead_time", 0, MAX_SECONDS),
    )
