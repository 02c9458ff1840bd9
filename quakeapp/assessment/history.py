"""A worker's copy of the earlier days' posts that F9 compares with.

Each quake needs the same clock window on thirty days, and so most of what the quakes before it needed. The copy is
kept in blocks of time, and a block is dropped when the change log says that it is out of date.
"""

import numpy as np
import pandas as pd

from modeling.intensity.listening import microseconds
from modeling.intensity.windows import MINUTE
from quakeapp.assessment.frames import HISTORY, load_posts
from quakeapp.changes.models import Change, Kind
from quakeapp.posts.models import Post

BLOCK = 10 * MINUTE
# Beyond either, only the blocks in use stay. The rows take about 50 MB.
MOST_ROWS, MOST_BLOCKS = 3_000_000, 10_000
ROW = np.dtype([("source", np.int32), ("time", int), ("lang", np.int16), ("has_text", bool)])


class History:
    def __init__(self) -> None:
        self.blocks: dict[int, np.ndarray] = {}
        self.languages = pd.Index([], dtype=str)
        self.position = 0

    def within(self, spans: pd.DataFrame) -> pd.DataFrame:
        """As `load_posts`, but with some posts from around the spans too."""
        edges = zip(microseconds(spans["start"]) // BLOCK, microseconds(spans["end"]) // BLOCK, strict=True)
        wanted = sorted({number for first, last in edges for number in range(first, last + 1)})
        if wanted:
            self.drop_outdated()
            if len(self.blocks) > MOST_BLOCKS or sum(map(len, self.blocks.values())) > MOST_ROWS:
                self.blocks = {number: self.blocks[number] for number in wanted if number in self.blocks}
            self.load(np.setdiff1d(wanted, list(self.blocks)).astype(int))
        blocks = [np.empty(0, ROW), *(self.blocks[number] for number in wanted)]
        columns = {name: np.concatenate([block[name] for block in blocks]) for name in HISTORY}
        languages = pd.Categorical.from_codes(columns["lang"], self.languages)
        return pd.DataFrame(columns | {"time": moments(columns["time"]), "lang": languages})

    def load(self, numbers: np.ndarray) -> None:
        if not numbers.size:
            return
        starts, ends = numbers * BLOCK, (numbers + 1) * BLOCK - 1
        posts = load_posts(HISTORY, pd.DataFrame({"start": moments(starts), "end": moments(ends)}), None)
        self.languages = self.languages.append(pd.Index(posts["lang"].unique())).unique()
        rows = np.empty(len(posts), ROW)
        rows["source"], rows["has_text"] = posts["source"], posts["has_text"]
        rows["time"], rows["lang"] = microseconds(posts["time"]), self.languages.get_indexer(posts["lang"])
        blocks = np.split(rows, rows["time"].searchsorted(starts[1:]))
        self.blocks |= dict(zip(numbers.tolist(), map(np.copy, blocks), strict=True))

    def drop_outdated(self) -> None:
        position = Change.objects.last_numbered()
        news = Change.objects.after(self.position) if self.blocks else Change.objects.none()
        erased = [pk for ids in news.filter(kind=Kind.ERASED).values_list("ids", flat=True) for pk in ids]
        spans = [*news.filter(kind=Kind.SCORED).values_list("start", "end")]
        if erased:
            spans += Post.objects.filter(pk__any=erased).values_list("created_at", "created_at")
        held = np.array(list(self.blocks), dtype=int)
        for first, last in microseconds([edge for span in spans for edge in span]).reshape(-1, 2) // BLOCK:
            for number in held[(first <= held) & (held <= last)]:
                self.blocks.pop(number, None)
        self.position = position


def moments(times: np.ndarray) -> pd.DatetimeIndex:
    return pd.to_datetime(times.astype("datetime64[us]"), utc=True)


history = History()
