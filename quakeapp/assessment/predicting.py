"""Runs the active intensity models on some quakes and what was heard around them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

import pandas as pd

from modeling.intensity import default, features, windows
from modeling.intensity.stream import Stream
from quakeapp.assessment import trained
from quakeapp.assessment.frames import POSTS, load_coverage, load_posts, quake_frame, rows_of
from quakeapp.assessment.history import history
from quakeapp.assessment.queueing import REACH
from quakeapp.assessment.recent import recent_posts
from quakeapp.assessment.trained import Trained
from quakeapp.changes.models import Mode
from quakeapp.quakes.models import Quake
from quakeapp.registry.models import Task

# A live source's coverage trails the clock a little, which is no outage.
LONGEST_LAG = timedelta(minutes=2)
NAN = float("nan")


@dataclass(frozen=True)
class IntensityModels:
    default: Trained
    paper: dict[str, Trained]
    proto_words: dict[str, Trained]

    @classmethod
    def active(cls) -> Self:
        paper = trained.active_by_group(Task.PAPER_CDI)
        # A paper model's coefficients hold only for the words that it was fitted with.
        own_words = {
            group: Trained(each.version, words)
            for each in paper.values()
            for group, words in each.model.proto_words.items()
        }
        return cls(trained.active(Task.INTENSITY), paper, trained.active_by_group(Task.PROTO_WORDS) | own_words)


def predict(
    quakes: pd.DataFrame, mode: str, now: datetime, models: IntensityModels
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns the fields of each quake's assessment, and those of each covered quake's features."""
    coverage = load_coverage(now)
    heard_until = min(coverage["end"][coverage["end"] > now - LONGEST_LAG], default=now)
    covered = quakes[windows.covered(quakes, coverage, heard_until)]
    spans = pd.concat([default.post_spans(quakes), windows.post_spans(covered)])
    posts = recent_posts.within(spans, now) if mode == Mode.LIVE else load_posts(POSTS, spans, now)
    stream = Stream(posts, history.within(windows.history_spans(covered, coverage)), coverage)
    period = (quakes["time"].min() - default.CONTEXT, min(quakes["time"].max() + REACH, now))
    concurrent = quake_frame(Quake.objects.assessable().filter(time__range=period))

    findings = models.default.model.assess(quakes, stream, now, concurrent.combine_first(quakes))
    findings = findings.assign(model=models.default.version.pk, in_sample=models.default.model.in_sample(quakes.index))

    groups = windows.groups(covered)
    words = {group: each.model for group, each in models.proto_words.items()}
    values = features.compute(covered, stream, words, heard_until)
    versions = groups.map({group: each.version.pk for group, each in models.proto_words.items()})
    unknown = {"paper_model": NAN, "cdi_from_posts": NAN, "paper_extrapolated": False, "paper_in_sample": False}
    findings = findings.assign(**unknown)
    for group, paper in models.paper.items():
        if not (own := values[groups == group]).empty:
            if not paper.model.settings.has_usual_window:
                own = paper.model.measure(covered.loc[own.index], stream, heard_until)
            findings.update(by_the_paper(own, paper))
    stored = pd.DataFrame({"values": pd.Series(rows_of(values), values.index, object), "proto_words": versions})
    return findings, stored


def by_the_paper(values: pd.DataFrame, paper: Trained) -> pd.DataFrame:
    prediction = paper.model.predict(values).rename(
        columns={"value": "cdi_from_posts", "extrapolated": "paper_extrapolated"}
    )
    return prediction.assign(paper_model=paper.version.pk, paper_in_sample=values.index.isin(paper.model.seen))
