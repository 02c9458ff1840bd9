from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db.models import Case, F, QuerySet, When
from django.utils import timezone

from quakeapp.assessment.models import Assessment
from quakeapp.posts.models import Description, Post, Score
from quakeapp.quakes.models import USGS_VALUES, Observation, Origin, Quake

MINUTE = timedelta(minutes=1)
# Later posts are followed on the incident's page, where they can be told from those about other quakes.
FIRST_POSTS = timedelta(hours=1)
POSTS_SHOWN = 15
# Enough that an original is shown in place of its reposts.
REPOST_PENALTY = 0.2


@dataclass(frozen=True)
class Hindsight:
    """What was known of a quake at some minute after its origin, or, without one, what is known now."""

    quake: Quake
    minute: int | None = None

    @cached_property
    def moment(self) -> datetime:
        return timezone.now() if self.minute is None else self.quake.time + self.minute * MINUTE

    @property
    def last_minute(self) -> int:
        return max(1, min(timezone.now() - self.quake.time, settings.AFTERMATH) // MINUTE)

    @cached_property
    def origin(self) -> Origin:
        if self.minute is None:
            return self.quake
        revisions = self.quake.revisions.order_by("known_at", "pk")
        return revisions.filter(known_at__lte=self.moment).last() or revisions[0]

    @cached_property
    def assessment(self) -> Assessment | None:
        issued = self.quake.assessments.select_related("model", "paper_model").defer("model__card", "paper_model__card")
        if self.minute is None:
            return issued.filter(is_latest=True).first()
        return issued.filter(as_of__lte=self.moment).order_by("as_of", "pk").last()

    @cached_property
    def usgs(self) -> Quake | Observation | None:
        if self.minute is None:
            return Quake.objects.with_usgs().get(pk=self.quake.pk)
        return self.observations().filter(known_at__lte=self.moment).last()

    def observations(self) -> QuerySet[Any]:
        return self.quake.observations.annotate(**USGS_VALUES).order_by("known_at", "pk")

    @property
    def posts_until(self) -> datetime:
        return min(self.moment, self.quake.time + FIRST_POSTS)

    def first_posts(self) -> QuerySet[Post]:
        return Post.objects.filter(created_at__gt=self.quake.time, created_at__lte=self.posts_until, erased_at=None)

    @cached_property
    def telling_posts(self) -> list[Post]:
        """Damage first, then eyewitnesses, with each text once."""
        witness = F("score__p_eyewitness") * (1 - F("score__p_not_relevant"))
        kind = Case(When(Score.is_labelled("damage"), then=1 + F("score__p_damage")), default=witness)
        worth = kind - Case(When(score__is_repost=True, then=REPOST_PENALTY), default=0.0)
        ranked = self.first_posts().filter(score__isnull=False).order_by(worth.desc(), "created_at")
        # Only ids are ranked: after a great quake, whole rows would take several times as long.
        best = list(ranked.values_list("pk", flat=True)[: 20 * POSTS_SHOWN])
        fingerprints = dict(Description.objects.filter(pk__any=best).values_list("pk", "fingerprint"))
        distinct: dict[int | None, int] = {}
        for pk in best:
            distinct.setdefault(fingerprints.get(pk), pk)
        return list(ranked.filter(pk__any=list(distinct.values())[:POSTS_SHOWN]).select_related("score", "description"))

    def history(self) -> dict[str, list[Any]]:
        """How our prediction and USGS's value moved, by minutes since the origin."""
        period = (self.quake.time, min(self.moment, self.quake.time + settings.AFTERMATH))
        ours = self.quake.assessments.filter(as_of__range=period).order_by("as_of", "pk")
        theirs = self.observations().filter(known_at__range=period)
        series = {
            "predicted": ours.values_list("as_of", "cdi", "cdi_low", "cdi_high"),
            "usgs": theirs.values_list("known_at", "cdi_usgs", "mmi_usgs"),
        }
        return {
            name: [((moment - self.quake.time) / MINUTE, *values) for moment, *values in rows]
            for name, rows in series.items()
        }
