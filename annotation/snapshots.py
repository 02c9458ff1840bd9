"""Freezes the labelled corpus for training."""

import hashlib
import json
from collections.abc import Collection
from typing import Any, NamedTuple

import pandas as pd

from annotation.models import Item, Snapshot
from modeling.errors import TooLittleDataError, UserError

CHUNK = 10_000


class Row(NamedTuple):
    item: int
    key: str
    text_hash: str
    label: str
    event: str
    is_evaluation: bool


def take_snapshot(campaigns: Collection[int] = ()) -> Snapshot:
    """Every labelled post of these campaigns, or of all. The same corpus always gives the same snapshot.

    A text that any campaign has set aside for evaluation is never trained on.
    """
    set_aside = set(Item.objects.set_aside())
    items = Item.objects.filter(campaign__in=campaigns) if campaigns else Item.objects.all()
    columns = items.corpus().values_list("pk", "key", "text", "label", "event", "fingerprint")
    rows = [
        Row(pk, key.hex, _sha256(text), label, event, fingerprint in set_aside)
        for pk, key, text, label, event, fingerprint in columns.iterator(CHUNK)
    ]
    if not rows:
        raise TooLittleDataError("No post has a label yet: import a corpus, or label posts in a campaign.")
    return Snapshot.objects.get_or_create(digest=_digest(rows), defaults={"rows": rows})[0]


def read_snapshot(snapshot: Snapshot) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The training and the evaluation rows, as text, label, event and lang. Posts erased since are left out."""
    rows = [Row(*row) for row in snapshot.rows]
    if _digest(rows) != snapshot.digest:
        raise UserError(f"Snapshot {snapshot} has been altered since it was taken.")
    sides: dict[bool, list[Any]] = {False: [], True: []}
    for start in range(0, len(rows), CHUNK):
        chunk = rows[start : start + CHUNK]
        items = Item.objects.only("text", "lang").in_bulk([row.item for row in chunk])
        for row in chunk:
            if _sha256((item := items[row.item]).text) == row.text_hash:
                sides[row.is_evaluation].append((item.text, row.label, row.event, item.lang))
    columns = ["text", "label", "event", "lang"]
    return pd.DataFrame(sides[False], columns=columns), pd.DataFrame(sides[True], columns=columns)


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _digest(rows: list[Row]) -> str:
    # Without the primary keys, which differ between installs that hold the same corpus.
    return _sha256(json.dumps([row[1:] for row in rows]))
