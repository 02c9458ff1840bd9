"""Adds records to a campaign. Adding the same ones again changes nothing."""

import hashlib
import random
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import Any

from django.db import connection, transaction

from annotation.consensus import settle
from annotation.models import Annotator, Campaign, Flag, Item, Ruling, Vote
from annotation.records import CorpusRecord
from modeling.text.cleaning import fingerprint

# Annotators wait while a batch is written, so callers keep to this size.
BATCH = 5000

COPY = """
COPY annotation_item (campaign_id, key, source_id, post_id, origin, text, event, lang, fingerprint, is_evaluation,
    is_gold, priority, imported_label, state, label) FROM STDIN
"""
IDS = "SELECT replace(key::text, '-', ''), id FROM annotation_item WHERE campaign_id = %s AND key = ANY(%s::uuid[])"
ORIGINALS = """
SELECT fingerprint, label FROM annotation_item
WHERE campaign_id = %s AND fingerprint = ANY(%s::bigint[]) AND state NOT IN ('copy', 'erased')
"""

Batch = dict[str, CorpusRecord]


def add_records(campaign: Campaign, records: Sequence[CorpusRecord], origin: str) -> Counter[str]:
    """Count each record as added, as updated (it brings a known post a new label or vote), or as skipped."""
    batch: Batch = {}
    for record in records:
        # Line ends and outer spaces do not survive a trip through a spreadsheet.
        record.text = record.text.replace("\r\n", "\n").replace("\r", "\n").strip()
        batch.setdefault(_key(record), record)
    fingerprints = {key: fingerprint(record.text) for key, record in batch.items()}

    with transaction.atomic():
        campaign = Campaign.objects.lock(campaign.pk)
        known = _look_up(IDS, campaign, batch)
        new = {key: record for key, record in batch.items() if key not in known}
        _insert(campaign, new, fingerprints, origin)
        changed = _add_decisions(campaign, {key: record for key, record in batch.items() if _is_judged(record)}, origin)
        if new or changed:
            campaign.seats.rewind()
            Campaign.objects.filter(pk=campaign.pk).update(ranked_by=None)
    updated = len(changed.intersection(known.values()))
    return Counter(added=len(new), updated=updated, skipped=len(records) - len(new) - updated)


def refresh_statistics() -> None:
    """Without this, the first minutes after a large import run on query plans made for empty tables."""
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE annotation_item (campaign_id, key, fingerprint, state, priority, is_gold)")


def _key(record: CorpusRecord) -> str:
    # The id alone will not do: a table's ids may be mere row numbers.
    return hashlib.blake2b(f"{record.id}\0{record.event}\0{record.text}".encode(), digest_size=16).hexdigest()


def _imported_label(record: CorpusRecord) -> str:
    return record.label if record.imported_label is None else record.imported_label


def _is_judged(record: CorpusRecord) -> bool:
    return bool(_imported_label(record) or record.votes or record.flags or record.ruling)


def _look_up(sql: str, campaign: Campaign, values: Collection[Any]) -> dict[Any, Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, [campaign.pk, "{" + ",".join(map(str, values)) + "}"])
        return dict(cursor.fetchall())


def _insert(campaign: Campaign, batch: Batch, fingerprints: dict[str, int], origin: str) -> None:
    """Of near-duplicates only the first is offered. The rest are kept as copies, and share its label."""
    originals = _look_up(ORIGINALS, campaign, [fingerprints[key] for key in batch])
    with connection.cursor() as cursor, cursor.copy(COPY) as copy:
        for key, record in batch.items():
            mark, imported = fingerprints[key], _imported_label(record)
            if mark in originals and not _is_judged(record):
                state, label = "copy", originals[mark]
            else:
                state, label = "settled" if imported else "open", imported
                originals.setdefault(mark, label)
            # Drawn from the fingerprint, so that copies fall on the same side, in any campaign.
            drawn = mark % 100 < campaign.evaluation_percent
            is_evaluation = drawn if record.is_evaluation is None else record.is_evaluation
            priority = random.random() if record.priority is None else record.priority
            source = (campaign.pk, key, record.id, record.post_id, record.origin or origin)
            post = (record.text, record.event, record.lang, mark)
            copy.write_row((*source, *post, is_evaluation, record.is_gold, priority, imported, state, label))


def _add_decisions(campaign: Campaign, batch: Batch, origin: str) -> set[int]:
    """Store the labels, votes, flags and rulings that the items lack. Returns the items that gained any."""
    if not batch:
        return set()
    records = {pk: batch[key] for key, pk in _look_up(IDS, campaign, batch).items()}
    stored = Item.objects.filter(pk__in=records).exclude(state=Item.State.ERASED)
    relabelled = []
    for pk, label, is_gold in stored.values_list("pk", "imported_label", "is_gold"):
        record = records[pk]
        wanted = {"imported_label": _imported_label(record) or label, "is_gold": record.is_gold or is_gold}
        if wanted != {"imported_label": label, "is_gold": is_gold}:
            relabelled.append(Item(pk=pk, origin=record.origin or origin, **wanted))
    Item.objects.bulk_update(relabelled, ["imported_label", "is_gold", "origin"], batch_size=500)

    changed = {item.pk for item in relabelled}
    changed |= _add_answers(Vote, "annotator", {pk: record.votes for pk, record in records.items()})
    changed |= _add_answers(Flag, "annotator", {pk: record.flags for pk, record in records.items()})
    changed |= _add_answers(Ruling, "adjudicator", {pk: [r.ruling] for pk, r in records.items() if r.ruling})
    # A copy that has been judged in its own right no longer follows its original.
    Item.objects.filter(pk__in=changed, state=Item.State.COPY).update(state=Item.State.OPEN)
    settle(campaign, changed)
    return changed


def _add_answers(model: Any, author: str, answers: dict[int, Sequence[Any]]) -> set[int]:
    rows = [(pk, asdict(answer)) for pk, given in answers.items() for answer in given]
    if not rows:
        return set()
    names = {fields[author] for _, fields in rows}
    Annotator.objects.bulk_create([Annotator(name=name) for name in sorted(names)], ignore_conflicts=True)
    people = Annotator.objects.in_bulk(names, field_name="name")
    stored = model.objects.filter(item__in={pk for pk, _ in rows}).values_list("pk", "item")
    before = set(stored)
    model.objects.bulk_create(
        [model(item_id=pk, **fields | {author: people[fields[author]]}) for pk, fields in rows], ignore_conflicts=True
    )
    return {item for _, item in set(stored.all()) - before}
