"""Takes whatever the parsers give to the store. Files, live sources and replays all write through here."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.db.models import Q

from quakeapp.connectors.records import AuthorDeletion, PostDeletion, QuakeWithdrawal
from quakeapp.posts.erasure import erase, reposts_of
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


@dataclass
class Deletions:
    """The networks' posts and authors that are gone, remembered for the posts that arrive after the word of it."""

    posts: dict[tuple[str, str], None] = field(default_factory=dict)
    authors: set[tuple[str, str]] = field(default_factory=set)

    def include(self, post: PostRecord) -> bool:
        return (
            (post.network, post.id) in self.posts
            or (post.network, post.repost_of) in self.posts
            or (post.network, post.author) in self.authors
        )

    def forget_old(self) -> None:
        """For a stream, which never ends, and in which an account that was taken down may come back."""
        self.authors.clear()
        if len(self.posts) > 2 * REMEMBERED_DELETIONS:
            self.posts = dict.fromkeys(list(self.posts)[-REMEMBERED_DELETIONS:])


@dataclass
class PostWriter:
    """Writes one source's posts and deletions, which may arrive in either order."""

    source: Source
    mode: str
    deleted: Deletions = field(default_factory=Deletions)

    @transaction.atomic
    def save(self, news: Sequence[PostNews], now: datetime) -> Counter[str]:
        posts = [each for each in news if isinstance(each, PostRecord)]
        counts = store_posts(self.source, posts, self.mode, now) if posts else Counter()
        deletions = [(each.network, each.id) for each in news if isinstance(each, PostDeletion) and each.id]
        authors = {(each.network, each.author) for each in news if isinstance(each, AuthorDeletion) and each.author}
        overtaken = [(post.network, post.id) for post in posts if self.deleted.include(post)]
        self.deleted.posts.update(dict.fromkeys(deletions))
        self.deleted.authors.update(authors)

        doomed = Q()
        if deletions or overtaken:
            doomed |= Q(key__in=[key_of(*identity) for identity in deletions + overtaken])
        # Reposts may be all that we have of a deleted post.
        for network in {network for network, _ in deletions}:
            doomed |= reposts_of(network, (post_id for each, post_id in deletions if each == network))
        for network, author in authors:
            doomed |= Q(network=network, author=author)
        erased = erase(Post.objects.filter(doomed), now) if doomed else 0
        # A deletion counts as an update if it found something to erase.
        effective = min(erased, len(news) - len(posts))
        counts.update(updated=effective, skipped=len(news) - len(posts) - effective)
        return counts
