import os
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator, URLValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from quakeapp.quakes.models import Quake

# Three missed rounds of the slowest feed.
TOLERANCE = timedelta(minutes=3)


class Health(models.TextChoices):
    OFF = "off", _("Off")
    LISTENING = "listening", _("Listening")
    RETRYING = "retrying", _("Reconnecting")
    BEHIND = "behind", _("Catching up")
    DOWN = "down", _("Down")


class Feed(models.Model):
    """A live source: how it is set up, where it has got to, and how it is doing."""

    class Name(models.TextChoices):
        USGS = "usgs", "USGS"
        EMSC = "emsc", "EMSC"
        INGV = "ingv", "INGV"
        BLUESKY = "bluesky", "Bluesky"
        MASTODON = "mastodon", "Mastodon"
        X = "x", "X"

    name = models.CharField(primary_key=True, choices=Name)
    enabled = models.BooleanField(default=False)
    addresses = models.TextField(help_text="One to a line. When one fails, the next is tried.")
    monthly_cap = models.PositiveIntegerField(
        null=True, help_text="The most posts to pay for in a calendar month. At the cap, reading stops."
    )
    cursor = models.JSONField(default=dict, editable=False)
    # X's batch job that is looking for deleted posts, and when the last one began.
    review = models.JSONField(default=dict, editable=False)
    heard_at = models.DateTimeField(null=True, editable=False)
    read_up_to = models.DateTimeField(null=True, editable=False)
    error = models.TextField("last error", editable=False)
    error_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = "live source"

    def __str__(self) -> str:
        return self.get_name_display()

    def clean(self) -> None:
        is_address = URLValidator(["ws", "wss"] if self.name == self.Name.BLUESKY else ["http", "https"])
        for address in self.addresses.split():
            is_address(address)
            if urlsplit(address).username is not None:
                raise ValidationError("An address may not hold a password: tokens come from the environment.")

    @property
    def brings_posts(self) -> bool:
        return self.name in (self.Name.BLUESKY, self.Name.MASTODON, self.Name.X)

    @property
    def source_name(self) -> str:
        return f"{self} (live)"

    @property
    def token(self) -> str:
        """From the environment, so that no page, backup or query holds it."""
        return os.environ.get(f"QUAKEAPP_{self.name.upper()}_TOKEN", "").strip()

    @property
    def lag(self) -> timedelta | None:
        return max(timezone.now() - self.read_up_to, timedelta()) if self.read_up_to else None

    @property
    def health(self) -> Health:
        """Judged by the clock, so that it stays true when the reader itself has died."""
        if not self.enabled or settings.OFFLINE:
            return Health.OFF
        if not self.heard_at or timezone.now() - self.heard_at > TOLERANCE:
            return Health.DOWN
        if self.error_at and self.error_at > self.heard_at:
            return Health.RETRYING
        return Health.BEHIND if self.lag and self.lag > TOLERANCE else Health.LISTENING

    @property
    def paid_reads(self) -> int:
        return self.cursor.get("reads", {}).get(f"{timezone.now():%Y-%m}", 0)

    def note_error(self, message: str) -> None:
        Feed.objects.filter(pk=self.pk).update(error=message, error_at=timezone.now())


class Keyword(models.Model):
    """A post is collected if it holds one of these, whatever its case and accents."""

    language = models.CharField(
        max_length=3, validators=[RegexValidator("^[a-z]{2,3}$", "Give a language code such as es.")]
    )
    word = models.CharField(
        max_length=60,
        validators=[
            RegexValidator(r"^[^\W_][^\x00-\x1f!-&(-,./:-@\[-`{-~]+$", "Give a word or phrase, without symbols.")
        ],
        help_text="A word or a phrase. A change takes effect within a minute.",
    )

    class Meta:
        ordering = ["language", "word"]
        constraints = [
            models.UniqueConstraint(
                Lower("word"),
                "language",
                name="one_keyword_per_language",
                violation_error_message="It is listed already.",
            )
        ]

    def __str__(self) -> str:
        return self.word


class CellCheck(models.Model):
    """When a quake's DYFI cells were last fetched, and how many reports it had then."""

    quake = models.OneToOneField(Quake, models.CASCADE, primary_key=True, related_name="cell_check")
    felt = models.IntegerField()
    checked_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Cells of quake {self.pk}"


class StatusCheck(models.Model):
    """When to ask a Mastodon server again whether a status still stands: timelines report no deletion or edit."""

    uri = models.CharField(primary_key=True)
    server = models.CharField()
    local_id = models.CharField()
    created_at = models.DateTimeField()
    due_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.uri
