"""Feeds the scenario to the store as its time comes. The ordinary pipeline does the rest."""

from datetime import datetime, timedelta

from quakeapp.changes.models import Mode
from quakeapp.exercise.crowd import chatter, reactions
from quakeapp.exercise.scenario import MINUTE, SHOCKS, catalogue
from quakeapp.posts.models import Source
from quakeapp.posts.store import store_posts
from quakeapp.quakes.store import store_quakes

SOURCE = "Simulated posts"
# Listening began this long before the exercise, which gives the source its baseline.
LEAD = timedelta(hours=3)


class Player:
    """Its clock and its progress are in the database, so it carries on after a restart."""

    def __init__(self) -> None:
        self.source, _ = Source.objects.get_or_create(name=SOURCE)
        self.start = self.source.created_at.replace(second=0, microsecond=0)
        self.quakes = list(catalogue(self.start))
        self.posts = [post for shock in SHOCKS for post in reactions(shock, self.start)]

    @property
    def played_until(self) -> datetime:
        return self.source.coverage.values_list("end", flat=True).first() or self.start - LEAD

    def play_until(self, now: datetime) -> None:
        since = self.played_until
        minutes = range((since - self.start) // MINUTE, (now - self.start) // MINUTE + 1)
        posts = self.posts + [post for minute in minutes for post in chatter(self.start + minute * MINUTE)]
        if due := [post for post in posts if since < post.created_at <= now]:
            store_posts(self.source, due, Mode.LIVE, now)
        for known_at, record in self.quakes:
            if since < known_at <= now:
                store_quakes([record], Mode.LIVE, known_at)
        self.source.cover(since, now, Mode.LIVE, now)
