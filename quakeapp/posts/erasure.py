"""Authors keep control of their posts: a deletion blanks all that they wrote and all that was derived from it."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from quakeapp.changes.models import Change, Kind, Mode
from quakeapp.posts.models import Description, Post, Score, TextVector


@transaction.atomic
def erase(posts: QuerySet[Post], now: datetime) -> int:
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
