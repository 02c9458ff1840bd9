from datetime import UTC, datetime, timedelta

from quakeapp.posts.models import Source
from quakeapp.posts.records import PostRecord
from quakeapp.posts.store import store_posts
from quakeapp.quakes.models import Quake
from quakeapp.quakes.records import QuakeRecord
from quakeapp.quakes.store import store_quakes

# An invented quake under Santa Rosa, California.
ORIGIN = datetime(2026, 3, 1, 10, 0, tzinfo=UTC)
LATER = ORIGIN + timedelta(days=1)


def at(minutes):
    return ORIGIN + timedelta(minutes=minutes)


def quake_record(**fields):
    defaults = {"id": "nc1", "time": ORIGIN, "lat": 38.44, "lon": -122.71, "depth": 9.0, "mag": 5.0}
    return QuakeRecord(**{**defaults, "place": "Santa Rosa, CA", **fields})


def add_quake(mode="backfill", **fields):
    record = quake_record(**fields)
    store_quakes([record], mode, LATER)
    return Quake.objects.get(aliases=record.id)


def post_record(minutes=1, **fields):
    return PostRecord(**{"created_at": at(minutes), "text": "Earthquake! The whole house shook", **fields})


def add_posts(records, source="archive", listening=(-120, 120), mode="backfill", now=LATER):
    """Store posts from a source that listened between those minutes from the origin."""
    source, _ = Source.objects.get_or_create(name=source)
    counts = store_posts(source, records, mode, now)
    if listening:
        source.cover(*map(at, listening), mode)
    return counts


def witnesses(count, minutes=5):
    """Independent people in Santa Rosa who say that they felt it, evenly over the first minutes."""
    things = ["house", "bed", "kitchen", "office", "window", "desk", "building"]
    return [
        post_record(
            minutes * (number + 1) / count,
            author=f"witness{number}",
            author_location="Santa Rosa, CA",
            text=f"I just felt an earthquake, my {things[number % 7]} was shaking for {number + 2} seconds",
        )
        for number in range(count)
    ]
