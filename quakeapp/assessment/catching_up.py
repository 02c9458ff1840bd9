"""Does the workers' job in the calling process, alongside any that are running, until nothing is left."""

import time
from collections.abc import Callable
from datetime import datetime

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from tqdm import tqdm

from quakeapp.assessment.assessing import assess_next
from quakeapp.assessment.enrichment import enrich_next
from quakeapp.assessment.models import Assessment, PendingBatch, PendingQuake
from quakeapp.assessment.queueing import follow_changes, queue_quakes
from quakeapp.changes.models import Mode
from quakeapp.quakes.models import Quake, QuakeQuerySet
from quakeapp.runtime.database import refresh_statistics


def between(since: datetime | None, until: datetime | None) -> QuakeQuerySet:
    bounds = {"time__gte": since, "time__lte": until}
    return Quake.objects.filter(**{lookup: moment for lookup, moment in bounds.items() if moment})


def catch_up(since: datetime | None = None, until: datetime | None = None, *, quietly: bool = False) -> dict[str, int]:
    """Score every stored post and assess the period's quakes. Returns how many of each were waiting."""
    started = timezone.now()
    follow_changes()
    # What was set aside gets another try, and what arrives from now on is the workers' business.
    PendingBatch.objects.exclude(error="").update(error="")
    batches = PendingBatch.objects.filter(known_at__lte=started)
    posts = drain("Scoring", "posts", enrich_next, batches.filter(error=""), batches.count_posts(), quietly)

    refresh_statistics()
    follow_changes()
    quakes = between(since, until)
    up_to_date = Assessment.objects.current().filter(quake=OuterRef("pk"), model__is_active=True)
    queue_quakes(quakes.assessable().filter(~Exists(up_to_date), pending=None), Mode.BACKFILL, started)
    pending = PendingQuake.objects.filter(known_at__lte=started)
    if since or until:
        pending = pending.filter(quake__in=quakes)
    pending.exclude(error="").update(error="")
    total = pending.filter(quake__in=Quake.objects.assessable()).count()
    drain("Assessing", "quakes", lambda: assess_next(pending), pending.filter(error=""), pending.count(), quietly)
    return {"posts": posts, "quakes": total}


def drain(action: str, unit: str, do_next: Callable[[], int], waiting: QuerySet, total: int, quietly: bool) -> int:
    with tqdm(desc=action, unit=f" {unit}", total=total, disable=quietly or not total or None) as progress:
        while waiting.exists():
            refresh_statistics()
            if done := do_next():
                progress.update(done)
            else:
                time.sleep(0.1)  # A worker holds the rest.
    return total
