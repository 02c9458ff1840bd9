from datetime import datetime

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex, GistIndex
from django.db import models, transaction
from django.db.models.functions import Left

from modeling.damage.labels import LABELS
from quakeapp.changes.models import Change, Kind
from quakeapp.places.models import Town
from quakeapp.registry.models import ModelVersion
from quakeapp.runtime.database import point_field

# A whole permalink may be longer than an index can hold.
INDEXED_CHARACTERS = 300
ADDRESS_START = Left("permalink", INDEXED_CHARACTERS)


class Source(models.Model):
    """One way of collecting posts, with a baseline of its own: a connector, or an imported archive."""

    id = models.AutoField(primary_key=True)
    name = models.CharField(unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @transaction.atomic
    def cover(self, start: datetime, end: datetime, mode: str, now: datetime | None = None) -> None:
        """Record that the source was listening, joining the intervals that this one touches."""
        Source.objects.select_for_update(no_key=True).get(pk=self.pk)
        touched = list(self.coverage.filter(start__lte=end, end__gte=start).order_by("start"))
        if not touched:
            self.coverage.create(start=start, end=end)
        else:
            first, *others = touched
            if first.start <= start and end <= first.end:
                return
            joined = {"start": min(start, first.start), "end": max(end, touched[-1].end)}
            self.coverage.filter(pk__in=[other.pk for other in others]).delete()
            self.coverage.filter(pk=first.pk).update(**joined)
            if first.start <= start:
                start = first.end  # Only the rest is news.
        Change.objects.append(Kind.COVERAGE, [self.pk], mode, now, (start, end))


class Coverage(models.Model):
    """An interval in which a source was listening. Outside them, silence means nothing."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="coverage")
    start = models.DateTimeField()
    end = models.DateTimeField()

    class Meta:
        verbose_name_plural = "coverage"
        constraints = [models.CheckConstraint(condition=models.Q(start__lte=models.F("end")), name="ends_after_start")]

    def __str__(self) -> str:
        return f"{self.start:%Y-%m-%d %H:%M:%S} to {self.end:%Y-%m-%d %H:%M:%S}"


class Post(models.Model):
    """A post as it was received. What is derived from it is in its description and its score."""

    key = models.UUIDField(unique=True, editable=False, help_text="A hash of what identifies the post.")
    network = models.CharField(blank=True)
    external_id = models.CharField(blank=True)
    # An array and not a join table: nearly always one source, and half as many rows to write in a surge.
    sources = ArrayField(models.IntegerField())
    created_at = models.DateTimeField()
    received_at = models.DateTimeField()
    text = models.TextField(blank=True)
    author = models.CharField(blank=True)
    author_location = models.CharField(blank=True)
    lang = models.CharField("stated language", blank=True)
    lat = models.FloatField(null=True, blank=True)
    lon = models.FloatField(null=True, blank=True)
    geotag = point_field()
    permalink = models.CharField(blank=True)
    media = ArrayField(models.CharField(), default=list, blank=True)
    repost_of = models.CharField(blank=True)
    erased_at = models.DateTimeField(null=True, blank=True, help_text="The key stays, so that it is not read again.")

    class Meta:
        indexes = [
            models.Index(fields=["created_at"]),
            models.Index(fields=["created_at"], condition=~models.Q(media=[]), name="post_with_photo"),
            models.Index(fields=["created_at"], condition=models.Q(lat__isnull=False), name="post_with_geotag"),
            models.Index(fields=["author"], name="post_author"),
            models.Index(ADDRESS_START, condition=~models.Q(permalink=""), name="post_permalink"),
            models.Index(fields=["repost_of"], condition=~models.Q(repost_of=""), name="post_repost_of"),
            GistIndex(fields=["geotag"], condition=models.Q(lat__isnull=False), name="post_geotag"),
        ]

    def __str__(self) -> str:
        return self.text[:80] or f"Post {self.external_id or self.pk}"


class Description(models.Model):
    """What the intensity models need from a post's text and profile, worked out once."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True)
    has_text = models.BooleanField()
    lang = models.CharField(blank=True)
    word_count = models.IntegerField(null=True)
    char_count = models.IntegerField(null=True)
    capital_share = models.FloatField(null=True)
    punctuation_share = models.FloatField(null=True)
    words = ArrayField(models.TextField())
    hashtags = ArrayField(models.TextField())
    fingerprint = models.BigIntegerField(null=True)
    home_lat = models.FloatField(null=True)
    home_lon = models.FloatField(null=True)
    home_country = models.CharField(blank=True)
    # No constraint: workers resolve profiles without waiting for the gazetteer's tables to be filled.
    home_town = models.ForeignKey(
        Town, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )

    class Meta:
        indexes = [GinIndex(fields=["words"], name="post_words")]

    def __str__(self) -> str:
        return f"Description of post {self.pk}"


class Score(models.Model):
    """What the damage classifier makes of a post that has text."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True)
    model = models.ForeignKey(ModelVersion, models.PROTECT, related_name="+")
    p_damage = models.FloatField()
    p_no_damage = models.FloatField()
    p_not_relevant = models.FloatField()
    p_eyewitness = models.FloatField()
    p_bulletin = models.FloatField()
    is_repost = models.BooleanField()
    tags = ArrayField(models.CharField())
    revisit = models.BooleanField(help_text="The encoder has yet to take its closer look.")

    class Meta:
        indexes = [models.Index(fields=["post"], condition=models.Q(revisit=True), name="score_to_revisit")]

    def __str__(self) -> str:
        return f"Score of post {self.pk}"

    @property
    def label(self) -> str:
        return max(LABELS, key=lambda label: getattr(self, f"p_{label}"))

    @staticmethod
    def is_labelled(label: str) -> models.Q:
        """Matches the posts whose score has that `label`."""
        chance = f"score__p_{label}"
        # A tie goes to the earlier label, as in `label`.
        lookups = {other: "gt" if LABELS.index(other) < LABELS.index(label) else "gte" for other in LABELS}
        return models.Q(*((f"{chance}__{lookups[o]}", models.F(f"score__p_{o}")) for o in LABELS if o != label))


class TextVector(models.Model):
    """An encoder's reading of a text, kept because it is slow to make. Copies of a post share one."""

    encoder = models.CharField()
    fingerprint = models.BigIntegerField()
    vector = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["fingerprint", "encoder"], name="one_vector_per_text")]

    def __str__(self) -> str:
        return f"{self.encoder}: {self.fingerprint}"
