"""The figures of a campaign's quality page. The database does the counting."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from django.db.models import Aggregate, Count, F, FloatField, Q, QuerySet
from django.utils.translation import gettext as _

from annotation import agreement
from annotation.models import Campaign, Item, Label, Vote

COLUMN = {label: column for column, label in enumerate(Label.values)}
PAIRS_SHOWN = 30
RECENT_PACE = timedelta(hours=24)


class Median(Aggregate):
    template = "percentile_cont(0.5) WITHIN GROUP (ORDER BY %(expressions)s)"
    output_field = FloatField()


@dataclass
class Agreement:
    name: str
    kappa: float | None
    alpha: float | None


@dataclass
class Pair:
    first: str
    second: str
    # Rows are the first annotator's labels.
    confusion: agreement.Table

    def posts(self) -> int:
        return int(self.confusion.sum())

    def kappa(self) -> float | None:
        return agreement.cohen_kappa(self.confusion)

    def rows(self) -> list[tuple[Any, list[int]]]:
        return list(zip(Label.labels, self.confusion.tolist(), strict=True))


@dataclass
class Forecast:
    hours: float | None
    finish: datetime | None


def report(campaign: Campaign, votes_missing: int, now: datetime) -> dict[str, Any]:
    votes = Vote.objects.filter(item__campaign=campaign)
    counts = _vote_counts(votes)
    pairs = _pairs(votes)
    overall = _agreement(_("Overall"), counts, campaign)
    per_class = [
        _agreement(str(label.label), agreement.one_against_rest(counts, COLUMN[label]), campaign) for label in Label
    ]
    return {
        "overall": overall,
        "agreements": [overall, *per_class],
        "complete": int((counts.sum(axis=1) == campaign.votes_per_item).sum()),
        "comparable": int((counts.sum(axis=1) >= 2).sum()),
        "pairs": sorted(pairs, key=Pair.posts, reverse=True)[:PAIRS_SHOWN],
        "annotators": _annotators(votes, pairs),
        "events": _events(campaign),
        "forecast": _forecast(votes, votes_missing, now),
    }


def _label_counts() -> dict[str, Count]:
    return {label: Count("pk", filter=Q(label=label)) for label in Label.values}


def _vote_counts(votes: QuerySet[Vote]) -> agreement.Table:
    per_item = votes.values("item").annotate(**_label_counts()).values_list(*Label.values)
    return np.fromiter(per_item.iterator(20_000), dtype=(np.int64, len(Label)))


def _agreement(name: str, counts: agreement.Table, campaign: Campaign) -> Agreement:
    return Agreement(
        name, agreement.fleiss_kappa(counts, campaign.votes_per_item), agreement.krippendorff_alpha(counts)
    )


def _pairs(votes: QuerySet[Vote]) -> list[Pair]:
    shared = votes.filter(item__votes__annotator__gt=F("annotator"))
    cells = shared.values_list("annotator__name", "item__votes__annotator__name", "label", "item__votes__label")
    tables: dict[tuple[str, str], agreement.Table] = defaultdict(lambda: np.zeros((len(Label), len(Label)), np.int64))
    for first, second, first_label, second_label, count in cells.annotate(n=Count("*")):
        tables[first, second][COLUMN[first_label], COLUMN[second_label]] = count
    return [Pair(first, second, table) for (first, second), table in sorted(tables.items())]


def _annotators(votes: QuerySet[Vote], pairs: list[Pair]) -> list[dict[str, Any]]:
    gold = Q(item__is_gold=True)
    rows = votes.values(name=F("annotator__name")).annotate(
        votes=Count("*"),
        pace=Median("seconds"),
        gold=Count("pk", filter=gold),
        gold_right=Count("pk", filter=gold & Q(label=F("item__label"))),
        guessed=Count("pk", filter=~Q(item__guess="")),
        as_guessed=Count("pk", filter=Q(label=F("item__guess"))),
        **_label_counts(),
    )
    peers: dict[str, dict[str, int]] = defaultdict(lambda: {"compared": 0, "matched": 0})
    for pair in pairs:
        for name in (pair.first, pair.second):
            peers[name]["compared"] += pair.posts()
            peers[name]["matched"] += int(pair.confusion.trace())
    return [{**row, **peers[row["name"]]} for row in rows.order_by("-votes", "name")]


def _events(campaign: Campaign) -> list[Any]:
    items = campaign.items.exclude(state=Item.State.ERASED).values("event").order_by("event")
    return list(items.annotate(**_label_counts(), unlabelled=Count("pk", filter=Q(label="")), total=Count("*")))


def _forecast(votes: QuerySet[Vote], missing: int, now: datetime) -> Forecast:
    """The labelling left at the usual speed, and when it ends if each day is like the last."""
    pace = votes.aggregate(median=Median("seconds"), recent=Count("pk", filter=Q(cast_at__gte=now - RECENT_PACE)))
    days = missing / pace["recent"] if pace["recent"] else None
    return Forecast(
        hours=missing * pace["median"] / 3600 if pace["median"] else None,
        finish=now + days * RECENT_PACE if days and days < 365 else None,
    )
