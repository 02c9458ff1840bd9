from django.db import models

from quakeapp.registry.models import ModelVersion


class Verdict(models.TextChoices):
    BETTER = "better", "Better"
    NO_WORSE = "no_worse", "No worse"
    WORSE = "worse", "Worse"
    UNTESTED = "untested", "Not tested"


class Comparison(models.Model):
    """A candidate and the model that was then active, scored on data that neither was trained on."""

    candidate = models.ForeignKey(ModelVersion, models.PROTECT, related_name="comparisons")
    # With no model active, the candidate is measured against a plain guess.
    incumbent = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(auto_now_add=True)
    verdict = models.CharField(choices=Verdict)
    reason = models.CharField()
    held_out = models.IntegerField(default=0)
    # The fields of each `Measure`, the deciding one first.
    measures = models.JSONField(default=list)
    # How the candidate did, for its page. It names posts and never holds their text, which authors may delete.
    report = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"{self.get_verdict_display()}. {self.reason}"

    @property
    def allows_promotion(self) -> bool:
        return self.verdict in (Verdict.BETTER, Verdict.NO_WORSE)


class Promotion(models.Model):
    """A version put into service, and the one to go back to."""

    version = models.ForeignKey(ModelVersion, models.PROTECT, related_name="promotions")
    previous = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="+", db_index=False)
    at = models.DateTimeField(auto_now_add=True)
    by = models.CharField()
    # Why it was promoted although no comparison allowed it.
    override = models.TextField(blank=True)
    rolled_back_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Promotion of version {self.version_id}"
