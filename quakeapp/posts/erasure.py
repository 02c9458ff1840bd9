"""Authors keep control of their posts: a deletion blanks all that they wrote and all that was derived from it."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from quakeapp.changes.models import Change, Kind, Mode
from quakeapp.posts.models import Description, Post, Score, TextVector


def erase(posts: QuerySet[Post], now: datetime) -> int:
    """Erase the posts with their reposts, which hold the same text."""
    found = list(posts.values_list("pk", "network", "external_id", "sources"))
    doomed = Q(pk__any=[pk for pk, *_ in found])
    ids = defaultdict(list)
    for _, network, post_id, sources in found:
        # A plain table's ids count only within its source.
        ids[network, () if network else tuple(sources)].append(post_id)
    for (network, scope), originals in ids.items():
        doomed |= reposts_of(network, originals) & Q(sources__contains=list(scope))
    return erase_only(Post.objects.filter(doomed), now) if found else 0


def reposts_of(network: str, ids: Iterable[str]) -> Q:
    # The last condition lets PostgreSQL use the partial index, however long the list.
    return Q(network=network, repost_of__any=list(ids)) & ~Q(repost_of="")


@transaction.atomic
def erase_only(posts: QuerySet[Post], now: datetime) -> int:
    """Leave of each post only a tombstone, which keeps it from being stored again."""
    ids = list(posts.filter(erased_at=None).select_for_update(of=["self"]).order_by("pk").values_list("pk", flat=True))
    if not ids:
        return 0
    descriptions = Description.objects.filter(pk__in=ids)
    TextVector.objects.filter(fingerprint__in=descriptions.values("fingerprint")).delete()
    descriptions.delete()
    Score.objects.filter(pk__in=ids).delete()
    blank = dict.fromkeys(["text", "author", "author_location", "lang", "permalink", "repost_of"], "")
    Post.objects.filter(pk__in=ids).update(**blank, lat=None, lon=None, media=[], erased_at=now)
    Change.objects.append(Kind.ERASED, ids, Mode.LIVE, now)
    return len(ids)
