"""Tells an admin, before a run, how much data there is and whether it is enough."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from annotation.models import Item, Label
from modeling.damage.training import MIN_PER_CLASS, MIN_TEXTS
from modeling.intensity import features, paper, windows
from modeling.intensity.prior import FEWEST_CDI
from modeling.intensity.stepwise import LEAST_ROWS, ROWS_PER_FEATURE
from modeling.intensity.training import FEWEST_PAIRED
from quakeapp.registry.models import ModelVersion, Task
from quakeapp.training.comparison import damage
from quakeapp.training.intensity import FEWEST_HELD_OUT, TrainingData, active_words

NEEDS_OVERRIDE = "The new version can be trained, but not compared, so promoting it will take an override."


@dataclass(frozen=True)
class Readiness:
    """An `obstacle` rules training out, and a `caution` does not."""

    counts: dict[str, int]
    obstacle: str = ""
    caution: str = ""


def for_damage(campaigns: Collection[int] = (), **others: Any) -> Readiness:
    items = Item.objects.filter(campaign__in=campaigns) if campaigns else Item.objects.all()
    set_aside, corpus = set(Item.objects.set_aside()), items.corpus().values_list("fingerprint", "label")
    labels = pd.Series([label for fingerprint, label in corpus if fingerprint not in set_aside]).value_counts()
    tests = damage.held_out(ModelVersion.objects.active(Task.DAMAGE))
    counts = {f"To learn from: {label.label.lower()}": int(labels.get(label, 0)) for label in Label}
    counts["To test on"] = len(tests)
    if labels.sum() < MIN_TEXTS or (labels >= MIN_PER_CLASS).sum() < 2:
        need = f"Training takes {MIN_TEXTS} labelled posts, with {MIN_PER_CLASS} in each of two classes."
        return Readiness(counts, f"{need} Label some in a campaign, or import a corpus.")
    shortage = damage.shortage(tests)
    return Readiness(counts, caution=shortage and f"{NEEDS_OVERRIDE} {shortage}")


def for_intensity(
    method: str, since: str = "", until: str = "", keep_words: bool = False, **settings: Any
) -> Readiness:
    if method == "paper":
        return for_paper(paper.Settings(**settings), since, until, keep_words)
    data = TrainingData.stored()
    rest = data.for_default()
    quakes, tests = rest.within(since, until).reported(), len(data.reported()) - len(rest.reported())
    paired = int(windows.covered(quakes, data.coverage).sum())
    counts = {"Quakes with a USGS CDI to learn from": len(quakes), "Of those, with posts": paired, "To test on": tests}
    if len(quakes) < FEWEST_CDI and paired < FEWEST_PAIRED:
        need = f"Training takes {FEWEST_PAIRED} quakes with both a USGS CDI and posts, or a whole catalogue."
        return Readiness(counts, f"{need} Import more, or let the site collect them.")
    return Readiness(counts, caution=untestable(tests))


def for_paper(settings: paper.Settings, since: str, until: str, keep_words: bool) -> Readiness:
    data = TrainingData.stored(only_covered=True)
    rest = data.for_paper(settings, active_words(settings.groups) if keep_words else None)
    rows = len(rest.within(since, until).eligible(settings))
    tests = len(data.eligible(settings)) - len(rest.eligible(settings))
    counts = {f"Quakes with posts and a USGS {settings.target.upper()} to learn from": rows, "To test on": tests}
    if rows < LEAST_ROWS:
        groups = data.eligible(replace(settings, group=paper.ALL))["group"].value_counts()
        stored = ", ".join(f"{count:,} in {group}" for group, count in groups.items()) or "none"
        return Readiness(counts, f"Training takes {LEAST_ROWS} such quakes. In all, the site has {stored}.")
    cautions = [untestable(tests)]
    if rows < (safe := ROWS_PER_FEATURE * len(features.NAMES)):
        cautions.append(f"If the posts give all 45 features, training takes {safe} quakes and will stop.")
    return Readiness(counts, caution=" ".join(filter(None, cautions)))


def untestable(tests: int) -> str:
    if tests >= FEWEST_HELD_OUT:
        return ""
    return f"{NEEDS_OVERRIDE} A test takes {FEWEST_HELD_OUT} spare quakes that the active model has not learnt from."
