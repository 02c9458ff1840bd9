"""Corpus files in and out of campaigns, for the commands and the pages alike."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from django.db.models import QuerySet

from annotation.export import corpus_table
from annotation.filling import BATCH, add_records, refresh_statistics
from annotation.models import Campaign, Item
from annotation.records import CorpusRecord
from quakeapp.campaigns.posts import erase_deleted
from quakeapp.connectors.corpora import read_corpus
from quakeapp.connectors.output import table_lines

DEFAULT_CAMPAIGN = "Imported corpus"
OUTCOMES = ("added", "updated", "skipped", "rejected")


def import_file(
    path: Path,
    counts: Counter[str],
    complain: Callable[[str], None],
    campaign_name: str = "",
    event: str = "",
    encoding: str = "",
) -> None:
    """Add a file's rows to the named campaign, else to the one that an export names, else to the default one.

    `counts` is kept up to date, so that it is right even if the file turns out to be unreadable half-way.
    """

    def reject(line: int, cause: str) -> None:
        counts["rejected"] += 1
        complain(f"{path.name}, line {line}: {cause}.")

    records = read_corpus(path, reject, lambda: counts.update(["skipped"]), encoding)
    try:
        while batch := list(islice(records, BATCH)):
            counts.update(_add_batch(batch, path.name, campaign_name, event))
    finally:
        erase_deleted()
        refresh_statistics()


def export_lines(items: QuerySet[Item], format: str, ids_only: bool) -> Iterator[str]:
    return table_lines(*corpus_table(items, ids_only), format)


def _add_batch(batch: list[CorpusRecord], origin: str, campaign_name: str, event: str) -> Counter[str]:
    by_campaign: dict[str, list[CorpusRecord]] = defaultdict(list)
    for record in batch:
        record.event = record.event or event
        by_campaign[campaign_name or record.campaign or DEFAULT_CAMPAIGN].append(record)
    counts: Counter[str] = Counter()
    for name, records in by_campaign.items():
        votes = records[0].votes_per_item
        campaign, _ = Campaign.objects.get_or_create(name=name, defaults={"votes_per_item": votes} if votes else {})
        counts.update(add_records(campaign, records, origin))
    return counts
