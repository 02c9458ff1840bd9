"""Which of the waiting quakes to assess next."""

from datetime import timedelta

from django.db.models import Exists, Max, OuterRef, QuerySet
from django.utils import timezone

from quakeapp.assessment.models import Assessment, PendingQuake
from quakeapp.assessment.queueing import REACH, covered
from quakeapp.changes.models import Mode
from quakeapp.quakes.models import Revision

BATCH_SIZE = 2000
# Quakes that sources heard bring their posts into memory, so fewer of those go in a batch.
MOST_COVERED = {Mode.LIVE: 10, Mode.REPLAY: 10, Mode.BACKFILL: 100}
# Once a quake has this many posts, every other in its window costs as much to assess.
SURGE = 2000
# Those with under this share of its posts then wait this long, and go this many at a time.
BYSTANDER_SHARE, BYSTANDER_WAIT, MOST_BYSTANDERS = 0.1, timedelta(seconds=15), 2
# Past this many, all but new and revised quakes wait, or assessing would take the cores that the posts need.
GREAT_SURGE, WAIT_PER_POST = 100_000, timedelta(microseconds=10)


def next_batch(waiting: QuerySet[PendingQuake], mode: Mode, *, patiently: bool) -> list[PendingQuake] | None:
    """None if a great surge needs the cores, so that less urgent quakes must wait too."""
    alike = waiting.filter(mode=mode)
    if mode != Mode.LIVE:
        # Neighbours in time, which share their posts.
        return within_memory(alike.order_by("-pk"), MOST_COVERED[mode])

    current = Assessment.objects.current()
    latest = current.filter(quake=OuterRef("pk"))
    is_known = Exists(
        latest.filter(~Exists(Revision.objects.filter(quake=OuterRef("quake"), pk__gt=OuterRef("revision"))))
    )
    if new := within_memory(alike.filter(~is_known).order_by("-pk"), MOST_COVERED[mode]):
        return new

    now, by_turn = timezone.now(), alike.order_by("known_at", "pk")
    loudest = current.filter(quake__time__gte=now - REACH).aggregate(posts=Max("posts", default=0))["posts"]
    if loudest < SURGE or not patiently:
        return within_memory(by_turn, MOST_COVERED[mode])
    is_bystander = Exists(latest.filter(posts__lt=BYSTANDER_SHARE * loudest))
    loud = list(by_turn.filter(~is_bystander)[: MOST_COVERED[mode]])
    if loud and loud[0].known_at > now - max(loudest - GREAT_SURGE, 0) * WAIT_PER_POST:
        return None
    return loud + list(by_turn.filter(is_bystander, known_at__lte=now - BYSTANDER_WAIT)[:MOST_BYSTANDERS])


def within_memory(ordered: QuerySet[PendingQuake], most_covered: int) -> list[PendingQuake]:
    batch = list(ordered[:BATCH_SIZE])
    heard = set(covered().filter(pk__any=[each.pk for each in batch]).values_list("pk", flat=True)) if batch else set()
    places = [place for place, each in enumerate(batch) if each.pk in heard]
    return batch[: places[most_covered]] if len(places) > most_covered else batch
