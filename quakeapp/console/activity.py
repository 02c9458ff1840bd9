"""Posts per minute around a quake, by class, against the rate before it."""

from collections import Counter
from datetime import datetime, timedelta
from statistics import median
from typing import Any

from django.db.models import Case, Count, F, Func, IntegerField, Value, When

from modeling.damage.labels import LABELS
from quakeapp.posts.models import Coverage, Post, Score

MINUTE = timedelta(minutes=1)
MINUTES_BEFORE = 30
LEAST_BASELINE_MINUTES = 3
UNCLASSED = "unclassed"
WHOLE_MINUTES = "floor(date_part('epoch', %(expressions)s) / 60)::int"

CLASS = Case(*(When(Score.is_labelled(label), then=Value(label)) for label in LABELS), default=Value(UNCLASSED))


def activity(origin: datetime, until: datetime) -> dict[str, Any]:
    """A minute in which no source was listening has None, which is not the same as no posts."""
    start = origin - MINUTES_BEFORE * MINUTE
    since = Func(F("created_at") - origin, template=WHOLE_MINUTES, output_field=IntegerField())
    posts = Post.objects.filter(created_at__gte=start, created_at__lt=until, erased_at=None)
    rows = posts.annotate(minute=since, kind=CLASS).values_list("minute", "kind").annotate(Count("pk"), Count("lat"))
    counts = Counter({(minute, kind): count for minute, kind, count, _ in rows})

    intervals = list(Coverage.objects.filter(start__lte=until, end__gte=start).values_list("start", "end"))
    minutes = range(-MINUTES_BEFORE, -((origin - until) // MINUTE))
    heard = {minute for minute, _ in counts} | {
        minute for minute in minutes for begin, end in intervals if begin <= origin + (minute + 0.5) * MINUTE <= end
    }
    kinds = [*LABELS, UNCLASSED]
    before = [sum(counts[minute, kind] for kind in kinds) for minute in heard if minute < 0]
    return {
        "minutes": list(minutes),
        "series": {kind: [counts[minute, kind] if minute in heard else None for minute in minutes] for kind in kinds},
        # The median, so that a foreshock's own burst does not pass for the usual.
        "baseline": median(before) if len(before) >= LEAST_BASELINE_MINUTES else None,
        "total": sum(count for (minute, _), count in counts.items() if minute >= 0),
        "unmapped": sum(count - geotagged for minute, _, count, geotagged in rows if minute >= 0),
        "was_listening": any(minute >= 0 for minute in heard),
    }
