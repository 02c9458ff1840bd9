from datetime import datetime, timedelta

from quakeapp.connectors.models import Retention
from quakeapp.posts.erasure import erase_only
from quakeapp.posts.models import Post

BATCH = 5000


def purge_posts(now: datetime) -> int:
    """Erase the posts that have been kept for as long as the admin chose, a batch to a transaction."""
    if not (days := Retention.objects.values_list("days", flat=True).first()):
        return 0
    expired = Post.objects.filter(received_at__lt=now - timedelta(days=days), erased_at=None).order_by("pk")
    erased = last = 0
    while batch := list(expired.filter(pk__gt=last).values_list("pk", flat=True)[:BATCH]):
        erased += erase_only(Post.objects.filter(pk__any=batch), now)
        last = batch[-1]
    return erased
