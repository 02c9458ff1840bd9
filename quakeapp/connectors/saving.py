"""Takes whatever the parsers give to the store. Files, live sources and replays all write through here."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Q

from quakeapp.connectors.records import AuthorDeletion, PostDeletion, QuakeWithdrawal
from quakeapp.posts.erasure import erase
from quakeapp.posts.models import Post, Source
from quakeapp.posts.records import PostRecord
from quakeapp.posts.store import key_of, store_posts
from quakeapp.quakes.models import Quake
from quakeapp.quakes.records import QuakeRecord
from quakeapp.quakes.store import store_quakes

PostNews = PostRecord | PostDeletion | AuthorDeletion
QuakeNews = QuakeRecord | QuakeWithdrawal

# Most of a network's deletions are of posts that we never had, too many to keep for ever.
REMEMBERED_DELETIONS = 100_000


@transaction.atomic
def save_quakes(news: Sequence[QuakeNews], mode: str, now: datetime) -> Counter[str]:
    counts = store_quakes([each for each in news if isinstance(each, QuakeRecord)], mode, now)
    if withdrawals := [each for each in news if isinstance(each, QuakeWithdrawal)]:
        updated = {code: each.updated for each in withdrawals for code in each.ids}
        # By the preferred id alone: deleting one network's duplicate leaves the event standing.
        quakes = Quake.objects.filter(aliases__in=updated, code__in=updated, merged_into=None).distinct()
        deleted = [
            QuakeRecord(id=q.code, time=q.time, lat=q.lat, lon=q.lon, status="deleted", updated=updated[q.code])
            for q in quakes
        ]
        done = store_quakes(deleted, mode, now)["updated"]
        counts.update(updated=done, skipped=len(withdrawals) - done)
    return counts


class PostWriter:
    """Writes one source's posts and deletions, which may arrive in either order."""

    def __init__(self, source: Source, mode: str) -> None:
        self.source = source
        self.mode = mode
        self.deleted: dict[tuple[str, str], None] = {}

    @transaction.atomic
    def save(self, news: Sequence[PostNews], now: datetime) -> Counter[str]:
        posts = [each for each in news if isinstance(each, PostRecord)]
        counts = store_posts(self.source, posts, self.mode, now) if posts else Counter()
        deletions = [(each.network, each.id) for each in news if isinstance(each, PostDeletion)]
        overtaken = [key for post in posts if (key := (post.network, post.id)) in self.deleted]
        self._remember(deletions)

        doomed = Q()
        if deletions or overtaken:
            doomed |= Q(key__in=[key_of(*identity) for identity in deletions + overtaken])
        for each in news:
            if isinstance(each, AuthorDeletion):
                doomed |= Q(network=each.network, author=each.author)
        erased = erase(Post.objects.filter(doomed), now) if doomed else 0
        # A deletion counts as an update if it found something to erase.
        effective = min(erased, len(news) - len(posts))
        counts.update(updated=effective, skipped=len(news) - len(posts) - effective)
        return counts

    def _remember(self, deletions: list[tuple[str, str]]) -> None:
        self.deleted.update(dict.fromkeys(deletions))
        if len(self.deleted) > 2 * REMEMBERED_DELETIONS:
            self.deleted = dict.fromkeys(list(self.deleted)[-REMEMBERED_DELETIONS:])
