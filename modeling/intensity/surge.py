"""F9: how many times its usual number of posts a quake's window holds."""

from datetime import datetime

import numpy as np
import pandas as pd

from modeling.intensity import windows
from modeling.intensity.listening import Listening, microseconds
from modeling.intensity.stream import Stream


def surges(quakes: pd.DataFrame, groups: np.ndarray, stream: Stream, now: datetime | None) -> np.ndarray:
    """Posts over their mean in the same clock window on earlier days; NaN where that mean is unknown or zero.

    Each source is compared with its own past, so one that has no past yet is on neither side of the ratio.
    """
    origins, ends = windows.bounds(quakes, now)
    _, full_ends = windows.bounds(quakes)
    heard, usual = np.zeros(len(quakes)), np.zeros(len(quakes))
    for source, intervals in stream.coverage.groupby("source"):
        listening = Listening(intervals)
        covered = listening.covers(origins, ends)
        for group in set(groups[covered]):
            present, past = _times(stream.posts, source, group), _times(stream.history, source, group)
            for row in np.flatnonzero(covered & (groups == group)):
                # The whole window picks the days, so that they stay the same while it is open.
                days = listening.earlier_days(origins[row], full_ends[row])
                if days.size:
                    length = ends[row] - origins[row]
                    heard[row] += _count(present, origins[row], length)
                    usual[row] += _count(past, days, length).mean()
    return np.divide(heard, usual, out=np.full(len(quakes), np.nan), where=usual > 0)


def _times(posts: pd.DataFrame, source: object, group: str) -> np.ndarray:
    own = posts.loc[posts["source"] == source, ["time", "lang", "has_text"]]
    return np.sort(microseconds(own["time"])[windows.counts_for(own, group)], kind="stable")


def _count(times: np.ndarray, starts: np.ndarray, length: int) -> np.ndarray:
    return times.searchsorted(starts + length, "right") - times.searchsorted(starts, "right")
