from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from quakeapp.incidents.models.incidents import Incident
from quakeapp.incidents.models.reports import Reason, Report, State


class Event(models.TextChoices):
    """Each label is the entry's sentence, which its `detail` completes in the reader's language."""

    OPENED = "opened", _("Incident opened for %(detail)s.")
    STRONG_QUAKE = "strong_quake", _("A quake that may have done damage: %(detail)s.")
    MAIN_QUAKE = "main_quake", _("The main quake is now %(detail)s.")
    JOINED = "joined", _("Joined with the incident of %(detail)s.")
    SPLIT = "split", _("Split from the incident of %(detail)s.")
    SITUATION = "situation", _("Situation report %(detail)s issued.")
    NOTE = "note", _("Note")
    TRAPPED = "trapped", _("People may be trapped.")
    TAKEN = "taken", _("Taken.")
    RELEASED = "released", _("Given up.")
    STATE = "state", _("State: %(detail)s.")
    CONFIRMED = "confirmed", _("Confirmed.")
    DISMISSED = "dismissed", _("Dismissed: %(detail)s.")
    REOPENED = "reopened", _("Verdict withdrawn.")
    MOVED = "moved", _("Moved to %(detail)s.")


class Entry(models.Model):
    """A line of an incident's log. It is never altered."""

    LONGEST_NOTE = 2000

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="log")
    report = models.ForeignKey(Report, models.PROTECT, null=True, related_name="log")
    time = models.DateTimeField(default=timezone.now, help_text="Of the quake, the post or the operator's act.")
    written_at = models.DateTimeField(default=timezone.now)
    # A name and not a key: the log outlives accounts.
    author = models.CharField(blank=True)
    event = models.CharField(choices=Event)
    detail = models.CharField(blank=True)
    note = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "entries"
        ordering = ["-time", "-pk"]

    def __str__(self) -> str:
        labels = dict(State.choices + Reason.choices) if self.event in (Event.STATE, Event.DISMISSED) else {}
        return self.get_event_display() % {"detail": labels.get(self.detail, self.detail)}


class Visit(models.Model):
    """How far an operator has read."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    incident = models.ForeignKey(Incident, models.CASCADE, related_name="visits")
    read_until = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "incident"], name="one_visit_per_incident")]

    def __str__(self) -> str:
        return f"Incident {self.incident_id} read until {self.read_until:%Y-%m-%d %H:%M:%S}"
