"""Stored posts into campaigns, and out again when their authors delete them."""

from collections import Counter
from itertools import islice

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from annotation.erasure import erase
from annotation.filling import BATCH, add_records, refresh_statistics
from annotation.models import Campaign, Item
from annotation.records import CorpusRecord
from quakeapp.posts.models import Post
from quakeapp.quakes.models import Quake

CORRECTIONS = "Sent by operators"


def after(quake: Quake) -> QuerySet[Post]:
    return Post.objects.filter(created_at__gt=quake.time, created_at__lte=quake.time + settings.AFTERMATH)


def event_name(quake: Quake) -> str:
    return f"{quake}, {quake.time.day} {quake.time:%B %Y}"


def add_posts(campaign: Campaign, posts: QuerySet[Post], event: str, limit: int | None) -> Counter[str]:
    """Add a random sample of the posts that the campaign lacks."""
    fresh = posts.exclude(text="").exclude(pk__in=campaign.items.filter(post_id__isnull=False).values("post_id"))
    # The key is a hash, so its order is as good as a shuffle.
    sample = fresh.order_by("key").only("external_id", "text", "lang")[:limit]
    records = (_record(post, event) for post in sample.iterator(BATCH))
    counts: Counter[str] = Counter()
    while batch := list(islice(records, BATCH)):
        counts.update(add_records(campaign, batch, "stored posts"))
    erase_deleted()
    refresh_statistics()
    return counts


def send_for_labelling(post: Post, quake: Quake | None) -> bool:
    """Queue a post that the classifier got wrong, ahead of earlier ones. Returns whether it is new there."""
    # Chosen for being wrong, these would make a poor evaluation set.
    campaign, _ = Campaign.objects.update_or_create(
        name=CORRECTIONS, defaults={"is_archived": False}, create_defaults={"evaluation_percent": 0}
    )
    if campaign.items.filter(post_id=post.pk).exists():
        return False
    record = _record(post, event_name(quake) if quake else "")
    record.priority = timezone.now().timestamp()
    add_records(campaign, [record], "sent by an operator")
    erase_deleted([post.pk])
    return True


def erase_deleted(post_ids: list[int] | None = None) -> None:
    """Blank the items made from deleted posts, and those that came in files under the same network ids.

    Whatever adds items calls this too, since the change log may have reported the deletion before they existed.
    """
    deleted = Post.objects.filter(erased_at__isnull=False)
    if post_ids is not None:
        deleted = deleted.filter(pk__in=post_ids)
    network_ids = deleted.exclude(network="").exclude(external_id="").values("external_id")
    erase(Item.objects.filter(post_id__in=deleted.values("pk")))
    erase(Item.objects.filter(source_id__in=network_ids))


def _record(post: Post, event: str) -> CorpusRecord:
    return CorpusRecord(id=post.external_id, text=post.text, event=event, lang=post.lang, post_id=post.pk)
