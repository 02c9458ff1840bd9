"""What the posts say about each quake, in quantities that mean the same on a large source and a small one."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling.intensity import attribution
from modeling.intensity.audience import Audience, audiences
from modeling.intensity.listening import Listening, microseconds
from modeling.intensity.seismic import SEQUENCE_TIME
from modeling.intensity.stream import Stream
from modeling.intensity.voices import Voices
from modeling.intensity.windows import MINUTE

WINDOW_MINUTES, BASELINE_MINUTES = 30, 360
WINDOW, BASELINE = timedelta(minutes=WINDOW_MINUTES), timedelta(minutes=BASELINE_MINUTES)
# A source's usual rate is drawn towards its present one as if by this much more baseline, so a source that
# has only just begun to listen shows no surge.
ASSUMED_BASELINE_MINUTES = 0.2
MOST_RIVALS = 8
NEIGHBOUR_KM = 50
# Shares of eyewitness and damage posts are drawn towards zero as if by this many more posts.
ASSUMED_PLAIN_POSTS = 1


class Evidence(NamedTuple):
    """One quake's. Reposts, bulletins and other subjects are discounted in all but `posts`."""

    # Whether any source was listening in the window, and whether such a source hears the quake's area.
    covered: bool = False
    heard: bool = False
    # The posts attributed to the quake.
    posts: float = 0
    # Independent posts from its area in the window, and how many the baseline would give in that time.
    voices: float = 0
    usual: float = 0
    # The part of that talk which is above the baseline, from 0 to 1. Early posts weigh more.
    excess: float = 0
    # The parts that are attributed to this quake, and to earlier ones in the same place.
    own: float = 0
    neighbours: float = 0
    # The parts that come from eyewitnesses and that tell of damage.
    eyewitness: float = 0
    damage: float = 0


def gather(quakes: pd.DataFrame, stream: Stream, now: datetime | pd.Series, concurrent: pd.DataFrame) -> pd.DataFrame:
    """A row of `Evidence` per quake, from what was posted by `now`, which may differ from quake to quake."""
    origins, cutoff = microseconds(quakes["time"]), microseconds(pd.Series(now, quakes.index))
    ends = np.clip(cutoff, origins, origins + WINDOW_MINUTES * MINUTE)
    covered = Listening(stream.coverage).duration(origins, ends) > 0
    evidence = pd.DataFrame(Evidence()._asdict(), index=quakes.index)
    if not covered.any():
        return evidence

    sources = {source: Listening(intervals) for source, intervals in stream.coverage.groupby("source")}
    voices = _while_listening(Voices.of(stream.posts, pd.Index(list(sources))), list(sources.values()))
    quakes, ends = quakes[covered], ends[covered]
    fields = zip(audiences(quakes), _rivals(quakes, ends, concurrent), ends, strict=True)
    found = [_weigh(quake, rivals, end, voices, list(sources.values())) for quake, rivals, end in fields]
    return pd.concat([evidence[~covered], pd.DataFrame(found, index=quakes.index)]).loc[evidence.index]


def _while_listening(voices: Voices, sources: Sequence[Listening]) -> Voices:
    """A post from outside its source's coverage has no time to be a rate over."""
    kept = np.zeros(len(voices.time), dtype=bool)
    for number, source in enumerate(sources):
        its = voices.source == number
        kept[its] = source.duration(voices.time[its] - 1000, voices.time[its] + 1000) > 0
    return voices.select(kept)


def _rivals(quakes: pd.DataFrame, ends: np.ndarray, concurrent: pd.DataFrame) -> list[list[Audience]]:
    """For each quake, the others that should be loudest in its window."""
    others = concurrent.sort_index().sort_values("time", kind="stable")
    times = microseconds(others["time"])
    firsts, lasts = times.searchsorted(microseconds(quakes["time"] - SEQUENCE_TIME)), times.searchsorted(ends)
    candidates = [np.arange(first, last) for first, last in zip(firsts, lasts, strict=True)]
    needed = np.unique(np.concatenate(candidates))
    known = dict(zip(needed, audiences(others.iloc[needed]), strict=True))

    rivals = []
    for itself, origin, rows in zip(
        others.index.get_indexer(quakes.index), microseconds(quakes["time"]), candidates, strict=True
    ):
        rows = rows[rows != itself]
        loudness = attribution.fading((origin - times[rows]).clip(1)) * [known[row].loudness for row in rows]
        rivals.append([known[row] for row in rows[np.argsort(-loudness, kind="stable")[:MOST_RIVALS]]])
    return rivals


def _weigh(quake: Audience, rivals: list[Audience], end: int, voices: Voices, sources: list[Listening]) -> Evidence:
    start = quake.origin - BASELINE_MINUTES * MINUTE
    voices = voices.between(start, end)
    # Repeats are dropped within blocks as long as the window, so that the baseline loses as many as the window does.
    groups = (voices.time - start - 1) // (WINDOW_MINUTES * MINUTE) * len(sources) + voices.source
    voices = voices._replace(weight=voices.weight * voices.are_first(groups))
    closeness = attribution.closeness(voices, quake, groups)
    weights = closeness * voices.weight

    edges = np.minimum(quake.origin + MINUTE * np.arange(WINDOW_MINUTES + 1), end)
    minutes = np.array([source.duration(edges[:-1], edges[1:]) for source in sources]) / MINUTE
    listened = minutes.sum(axis=1)
    if closeness[listened[voices.source] > 0].sum() < 1:
        return Evidence(covered=True)

    after = voices.time > quake.origin
    earlier, later = (np.bincount(voices.source, weights * part, len(sources)) for part in (~after, after))
    baseline = np.array([source.duration(np.array(start), np.array(quake.origin)) for source in sources]) / MINUTE
    present = np.divide(later, listened, out=np.zeros(len(sources)), where=listened > 0)
    usual = (earlier + ASSUMED_BASELINE_MINUTES * present) / (baseline + ASSUMED_BASELINE_MINUTES) @ minutes

    voices, weights = voices.select(after), weights[after]
    shares = attribution.shares(voices, [quake, *rivals], groups[after])
    is_neighbour = [quake.origin - rival.origin > 0 and quake.km_from(rival) < NEIGHBOUR_KM for rival in rivals]
    fading = attribution.fading(MINUTE * (np.arange(WINDOW_MINUTES) + 0.5))
    early = weights * fading[(voices.time - quake.origin - 1) // MINUTE]
    talk = early.sum() or np.inf
    with_text = weights[voices.text >= 0].sum() + ASSUMED_PLAIN_POSTS
    return Evidence(
        covered=True,
        heard=True,
        posts=shares[0, ~pd.Index(voices.post).duplicated()].sum(),
        voices=weights.sum(),
        usual=usual.sum(),
        excess=max(early.sum() - usual @ fading, 0) / talk,
        own=early @ shares[0] / talk,
        neighbours=early @ shares[1:][is_neighbour].sum(axis=0) / talk,
        eyewitness=weights @ voices.eyewitness / with_text,
        damage=weights @ voices.damage / with_text,
    )
