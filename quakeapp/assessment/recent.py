"""A worker's copy of the last hours' posts.

In a surge a quake is assessed every second or so, and reading its whole window each time would take far longer than
the models do. The copy is patched from the change log, so it always equals what the tables would give.
"""

import sys
from datetime import datetime, timedelta

import pandas as pd
from django.db.models import Q
from pandas.api.types import union_categoricals

from modeling.intensity.evidence import BASELINE
from quakeapp.assessment.frames import POSTS, load_posts, load_posts_by_id
from quakeapp.changes.models import Change, Kind

KEPT = BASELINE + timedelta(hours=1)
NEVER = pd.Timestamp("2200-01-01", tz="UTC")
LABELS = ["lang", "home_country"]


class RecentPosts:
    def __init__(self) -> None:
        self.posts: pd.DataFrame | None = None
        self.as_of = NEVER
        self.position = 0

    def within(self, spans: pd.DataFrame, now: datetime) -> pd.DataFrame:
        """As `load_posts`, but perhaps with posts from between the spans too."""
        if spans["start"].min() < now - KEPT:
            return load_posts(POSTS, spans, now)
        if self.posts is None or not self.as_of <= now <= self.as_of + KEPT:
            self.position = Change.objects.last_numbered()
            self.posts = compact(load_posts(POSTS, pd.DataFrame({"start": [now - KEPT], "end": [NEVER]}), None))
        self.posts = posts = self.patched(self.posts, now)
        self.as_of = pd.Timestamp(now)
        first = posts["time"].searchsorted(spans["start"].min())
        return posts[first : posts["time"].searchsorted(min(spans["end"].max(), now), "right")]

    def patched(self, posts: pd.DataFrame, now: datetime) -> pd.DataFrame:
        unread = Change.objects.after(self.position)
        relevant = unread.filter(Q(kind=Kind.SCORED, end__gte=now - KEPT) | Q(kind=Kind.ERASED))
        changes = list(relevant.values_list("position", "ids"))
        if not changes:
            return posts
        ids = list({pk for _, batch in changes for pk in batch})
        parts = [posts[~posts["post"].isin(ids)], compact(load_posts_by_id(ids))]
        labels = {name: union_categoricals([part[name] for part in parts]) for name in LABELS}
        posts = pd.concat([part.drop(columns=LABELS) for part in parts], ignore_index=True).assign(**labels)
        self.position = max(self.position, *(position or 0 for position, _ in changes))
        del parts  # After a great quake, each copy takes a hundred megabytes.
        posts = posts.sort_values(["time", "post"], ignore_index=True)
        return posts[posts["time"].searchsorted(now - KEPT) :]


def compact(posts: pd.DataFrame) -> pd.DataFrame:
    """Share one string between all uses of a word, which takes a quarter of the memory."""
    lists = {name: [tuple(map(sys.intern, each)) for each in posts[name]] for name in ("words", "hashtags")}
    return posts.assign(**lists).astype(dict.fromkeys(lists, object) | dict.fromkeys(LABELS, "category"))


recent_posts = RecentPosts()
