from typing import NamedTuple, Self, TypedDict

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Count, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from quakeapp.incidents.models.incidents import Incident
from quakeapp.posts.models import Post

TRAPPED = "trapped"


class State(models.TextChoices):
    NEW = "new", pgettext_lazy("damage report", "New")
    CHECKING = "checking", pgettext_lazy("damage report", "Checking")
    PASSED_ON = "passed_on", pgettext_lazy("damage report", "Passed on")
    CLOSED = "closed", pgettext_lazy("damage report", "Closed")


class Verdict(models.TextChoices):
    CONFIRMED = "confirmed", pgettext_lazy("damage report", "Confirmed")
    DISMISSED = "dismissed", pgettext_lazy("damage report", "Dismissed")


class Reason(models.TextChoices):
    NO_DAMAGE = "no_damage", _("Reports no damage")
    OTHER_EVENT = "other_event", _("About another event")
    UNTRUE = "untrue", _("Found to be untrue")
    DUPLICATE = "duplicate", _("Same as another report")


class PlacedBy(models.TextChoices):
    NAME = "name", _("named in the text")
    GEOTAG = "geotag", _("geotag")
    OPERATOR = "operator", _("placed by an operator")


class Town(TypedDict):
    key: str
    name: str
    lat: float
    lon: float
    population: int


class Place(NamedTuple):
    """The fields of a report that say where it is."""

    place: str
    placed_by: str
    lat: float | None
    lon: float | None
    area_km: float | None
    towns: list[Town]

    @classmethod
    def nowhere(cls) -> Self:
        return cls("", "", None, None, None, [])

    @classmethod
    def of(cls, report: "Report") -> Self:
        return cls._make(getattr(report, field) for field in cls._fields)

    def give_to(self, report: "Report") -> "Report":
        for field, value in self._asdict().items():
            setattr(report, field, value)
        report.updated_at = timezone.now()
        return report


class Sighting(models.Model):
    """A post that tells of damage, whether or not there is an incident for it yet. Copies share a key."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="sighting")
    key = models.BigIntegerField()
    created_at = models.DateTimeField(db_index=True)
    is_repost = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["key", "created_at"])]

    def __str__(self) -> str:
        return f"Sighting of {self.key} in post {self.pk}"


COUNTS = Q(is_old=False, post__isnull=False) & ~Q(verdict=Verdict.DISMISSED)
PINNED = COUNTS & Q(tags__contains=[TRAPPED]) & ~Q(state=State.CLOSED)


class ReportQuerySet(models.QuerySet["Report"]):
    def standing(self) -> Self:
        """Those with a post behind them, or with an operator's work in them."""
        return self.filter(Q(copies__gt=0) | Q(reviewed=True), incident__joined_to=None)

    def counting(self) -> Self:
        """Those that are evidence of damage."""
        return self.standing().filter(COUNTS)

    def pinned(self) -> Self:
        """Reports of trapped people that nobody has closed."""
        return self.standing().filter(PINNED)

    def most_pressing_first(self) -> Self:
        """Those that nobody has in hand, then those that say where to go, then the likeliest to be real."""
        return self.alias(is_free=Q(owner=None), is_vague=Q(towns=[])).order_by(
            "-is_free", "is_vague", "-verdict", "-p_damage", "-pk"
        )

    def about(self, town_key: str) -> Self:
        return self.filter(towns__contains=[{"key": town_key}])

    def tally(self) -> dict[str, int]:
        return self.standing().aggregate(
            counting=Count("pk", filter=COUNTS),
            unplaced=Count("pk", filter=COUNTS & Q(place="")),
            confirmed=Count("pk", filter=COUNTS & Q(verdict=Verdict.CONFIRMED)),
            trapped=Count("pk", filter=PINNED),
            old=Count("pk", filter=Q(is_old=True)),
            dismissed=Count("pk", filter=Q(verdict=Verdict.DISMISSED)),
        )


class Report(models.Model):
    """What a post and all of its copies say of damage. It is never deleted, and it holds no text of its own."""

    incident = models.ForeignKey(Incident, models.PROTECT, related_name="reports", db_index=False)
    key = models.BigIntegerField(null=True, db_index=True, help_text="Of its sightings; null once all are erased.")
    post = models.ForeignKey(Post, models.SET_NULL, null=True, related_name="+", help_text="The copy that is shown.")
    filed_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    first_seen = models.DateTimeField()
    last_seen = models.DateTimeField()
    copies = models.IntegerField(default=0, help_text="Posts, the first included; 0 if none tells of damage any more.")
    accounts = models.IntegerField(default=0, help_text="Independent ones: those that repost do not count.")
    p_damage = models.FloatField(default=0)
    tags = ArrayField(models.CharField(), default=list)
    is_old = models.BooleanField(default=False, help_text="First seen before the quake, so it counts for nothing.")

    place = models.CharField(blank=True)
    placed_by = models.CharField(choices=PlacedBy, blank=True)
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    area_km = models.FloatField(null=True, help_text="The radius of the region, if that is all that it names.")
    towns = models.JSONField(default=list, help_text="The key, name, lat, lon and population of each that it is about.")

    reviewed = models.BooleanField(default=False, help_text="An operator has acted on it, so it is not filed anew.")
    state = models.CharField(choices=State, default=State.NEW)
    verdict = models.CharField(choices=Verdict, blank=True)
    reason = models.CharField(choices=Reason, blank=True)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False)

    objects = ReportQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["incident", "key"], name="one_report_per_text"),
            models.CheckConstraint(condition=~Q(verdict=Verdict.DISMISSED, reason=""), name="dismissed_with_a_reason"),
        ]

    def __str__(self) -> str:
        return f"Report {self.pk}"

    def get_absolute_url(self) -> str:
        return f"/incidents/reports/{self.pk}/"

    @property
    def is_pinned(self) -> bool:
        """As `ReportQuerySet.pinned` has it. A dismissed report is closed, and an erased one has no tags."""
        return TRAPPED in self.tags and not self.is_old and self.state != State.CLOSED
