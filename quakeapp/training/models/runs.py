from datetime import timedelta
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from quakeapp.registry.models import ModelVersion

# The worker reports every second, so a silence this long is no mere busy spell.
LONGEST_SILENCE = timedelta(seconds=45)
UNFINISHED = models.Q(state__in=["queued", "running"])


class Job(models.TextChoices):
    DAMAGE = "damage", "Retrain the damage classifier"
    INTENSITY = "intensity", "Retrain an intensity model"
    STEP = "step", "Take another step of the selection"
    COMPARE = "compare", "Test on held-out data"
    UPLOAD = "upload", "Check an uploaded model"


class State(models.TextChoices):
    QUEUED = "queued", "Waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class RunQuerySet(models.QuerySet["Run"]):
    def unfinished(self) -> Self:
        return self.filter(UNFINISHED)

    def finish(self, state: State, cause: str = "") -> int:
        """The first word on how a run ended stands."""
        return self.unfinished().update(state=state, cause=cause, finished_at=timezone.now(), upload=None)

    def fail_abandoned(self) -> None:
        silent = self.filter(state=State.RUNNING, heard_at__lt=timezone.now() - LONGEST_SILENCE)
        silent.finish(State.FAILED, "The training worker stopped during this run. Nothing was changed: start it again.")


class Run(models.Model):
    """A job for the training worker."""

    job = models.CharField(choices=Job)
    options = models.JSONField(default=dict)
    upload = models.BinaryField(null=True)
    started_by = models.CharField()
    created_at = models.DateTimeField("started", auto_now_add=True)

    state = models.CharField(choices=State, default=State.QUEUED)
    heard_at = models.DateTimeField(null=True)
    percent = models.SmallIntegerField(default=0)
    stage = models.CharField(blank=True)
    log = models.TextField(blank=True)
    finished_at = models.DateTimeField(null=True)
    cause = models.TextField(blank=True)
    version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, related_name="runs")

    objects = RunQuerySet.as_manager()

    class Meta:
        verbose_name = "training run"
        constraints = [models.UniqueConstraint(fields=["job", "options"], condition=UNFINISHED, name="one_run_at_once")]

    def __str__(self) -> str:
        return f"Run {self.pk}: {self.get_job_display()}"

    def get_absolute_url(self) -> str:
        return reverse("admin:training_run", args=[self.pk])

    @property
    def is_finished(self) -> bool:
        return self.finished_at is not None


class Schedule(models.Model):
    """Retrains a model when enough new answers have arrived."""

    class Model(models.TextChoices):
        DAMAGE = "damage", "Damage classifier"
        INTENSITY = "intensity", "Intensity model"
        CNA = "CNA", "The paper's CDI model for CNA"
        CSA = "CSA", "The paper's CDI model for CSA"
        ROW = "ROW", "The paper's CDI model for ROW"

    model = models.CharField(choices=Model, unique=True)
    is_enabled = models.BooleanField("enabled", default=True)
    threshold = models.PositiveIntegerField(
        "new answers needed",
        default=500,
        help_text="Newly labelled posts or, for an intensity model, quakes with a new USGS CDI.",
    )
    promotes = models.BooleanField(
        "promote if clearly better",
        default=False,
        help_text="Any other new version waits for an admin to review it.",
    )
    # How many answers there were when the schedule was made, or last started a run.
    counted = models.IntegerField(default=0, editable=False)
    last_run = models.ForeignKey(Run, models.PROTECT, null=True, editable=False, related_name="schedules")

    class Meta:
        verbose_name = "retraining schedule"
        constraints = [
            models.CheckConstraint(
                condition=models.Q(threshold__gt=0),
                name="waits_for_news",
                violation_error_message="At least one new answer is needed.",
            )
        ]

    def __str__(self) -> str:
        return self.get_model_display()
