from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _

from quakeapp.changes.models import Mode
from quakeapp.quakes.models import Quake, Revision
from quakeapp.registry.models import ModelVersion

# Found likely enough to be strong, as it happened, that someone should look at once.
ALARMING = models.Q(mode=Mode.LIVE, p_strong__gte=0.3)


class Basis(models.TextChoices):
    SEISMIC = "seismic", _("Seismic data alone")
    POSTS = "seismic+posts", _("Seismic data and posts")


class AssessmentQuerySet(models.QuerySet["Assessment"]):
    def current(self) -> Self:
        return self.filter(is_latest=True)

    def alarming(self) -> Self:
        return self.filter(ALARMING)


class Assessment(models.Model):
    """A prediction as it was issued. A later one takes its place but never alters it."""

    quake = models.ForeignKey(Quake, models.PROTECT, related_name="assessments")
    is_latest = models.BooleanField(default=True)

    as_of = models.DateTimeField()
    mode = models.CharField(choices=Mode)
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+", db_index=False)
    model = models.ForeignKey(ModelVersion, models.PROTECT, related_name="+", db_index=False)
    paper_model = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="+", db_index=False)
    in_sample = models.BooleanField(help_text="The model was trained on this quake, so this is no test of it.")

    basis = models.CharField(choices=Basis)
    posts = models.IntegerField()
    cdi = models.FloatField("CDI", help_text="Supposing that someone reports the quake.")
    cdi_low = models.FloatField()
    cdi_high = models.FloatField()
    cdi_seismic = models.FloatField("CDI before posts")
    p_felt = models.FloatField("chance of being felt")
    p_strong = models.FloatField("chance of VI or more")
    mmi = models.FloatField("MMI")
    explanation = models.CharField()
    cdi_from_posts = models.FloatField("CDI by the paper's model", null=True)
    paper_extrapolated = models.BooleanField(help_text="The features lie far outside those that model was fitted on.")
    paper_in_sample = models.BooleanField()

    objects = AssessmentQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["quake"], condition=ALARMING, name="alarming_assessment")]
        constraints = [
            models.UniqueConstraint(fields=["quake"], condition=models.Q(is_latest=True), name="one_latest_assessment")
        ]

    def __str__(self) -> str:
        return f"CDI {self.cdi:.1f} as of {self.as_of:%Y-%m-%d %H:%M:%S}"


class Features(models.Model):
    """The paper's 45 features of a quake. One that no source covered has no row."""

    NAMES = [f"f{number}" for number in range(1, 46)]

    quake = models.OneToOneField(Quake, models.CASCADE, primary_key=True)
    as_of = models.DateTimeField()
    values = ArrayField(models.FloatField(null=True), size=45)
    proto_words = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta:
        verbose_name_plural = "features"

    def __str__(self) -> str:
        return f"Features of quake {self.pk}"

    def by_name(self) -> dict[str, float | None]:
        return dict(zip(self.NAMES, self.values, strict=True))
