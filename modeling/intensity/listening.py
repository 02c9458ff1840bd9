"""When sources were listening. Times are microseconds since 1970."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

DAY = 86_400_000_000
BASELINE_DAYS = 30
LOOK_BACK_DAYS = 365
# A live source reports a little late, and an archive's coverage is inferred from its posts, so a window may miss
# a minute or a tenth of its length, whichever is more.
GRACE = 60_000_000
GRACE_SHARE = 0.1


def microseconds(times: Iterable[object]) -> np.ndarray:
    return pd.DatetimeIndex(times).as_unit("us").asi8


class Listening:
    """The union of some coverage intervals."""

    def __init__(self, coverage: pd.DataFrame) -> None:
        ordered = coverage.sort_values("start")
        starts, ends = microseconds(ordered["start"]), np.maximum.accumulate(microseconds(ordered["end"]))
        starts = np.concatenate([starts[:1], np.maximum(starts[1:], ends[:-1])])
        totals = np.cumsum(ends - starts)
        # Time spent listening, as a piecewise linear function of the clock.
        self._knots = np.append(np.iinfo(np.int64).min, np.column_stack([starts, ends])).astype(float)
        self._totals = np.append(0, np.column_stack([totals - (ends - starts), totals])).astype(float)

    def duration(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        return np.interp(ends, self._knots, self._totals) - np.interp(starts, self._knots, self._totals)

    def covers(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        heard, lengths = self.duration(starts, ends), ends - starts
        return (heard > 0) & (lengths - heard <= np.maximum(GRACE, GRACE_SHARE * lengths))

    def earlier_days(self, start: int, end: int) -> np.ndarray:
        """Where the same clock window starts on each of the latest earlier days that cover it."""
        starts = start - DAY * np.arange(1, LOOK_BACK_DAYS + 1)
        return starts[self.covers(starts, starts + (end - start))][:BASELINE_DAYS]
