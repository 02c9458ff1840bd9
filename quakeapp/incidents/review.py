"""What operators do to a report. Each act is logged, and holds for the copies that come later too."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from modeling.errors import UserError
from quakeapp.changes.models import Change, Kind, Mode
from quakeapp.incidents.counting import recount
from quakeapp.incidents.models import Event, Incident, Place, Report, State, Verdict


@dataclass
class Review:
    report: Report
    operator: User

    def take(self, seen_owner: str) -> None:
        """Of two operators who reach for a report at once, the second is told."""
        owner = self.report.owner
        if owner == self.operator:
            return
        if owner and owner.get_username() != seen_owner:
            raise UserError(_("%(name)s has just taken this report.") % {"name": owner.get_username()})
        self.report.owner = self.operator
        if self.report.state == State.NEW:
            self.report.state = State.CHECKING
        self.log(Event.TAKEN)

    def release(self) -> None:
        if self.report.owner == self.operator:
            self.report.owner = None
            if self.report.state == State.CHECKING:
                self.report.state = State.NEW
            self.log(Event.RELEASED)

    def set_state(self, state: str) -> None:
        if state != self.report.state:
            if self.report.verdict == Verdict.DISMISSED:
                self.reopen()
            self.report.state = state
            self.report.owner = None if state == State.NEW else self.report.owner or self.operator
            self.log(Event.STATE, state)

    def confirm(self) -> None:
        if self.report.verdict != Verdict.CONFIRMED:
            self.judge(Verdict.CONFIRMED)
            self.log(Event.CONFIRMED)

    def dismiss(self, reason: str, note: str = "") -> None:
        self.judge(Verdict.DISMISSED, reason)
        self.log(Event.DISMISSED, reason, note)

    def reopen(self) -> None:
        if self.report.verdict:
            self.judge("")
            self.log(Event.REOPENED)

    def move(self, place: Place) -> None:
        place.give_to(self.report)
        self.log(Event.MOVED, place.place)

    def annotate(self, note: str) -> None:
        self.log(Event.NOTE, note=note)

    def judge(self, verdict: str, reason: str = "") -> None:
        report = self.report
        if verdict == Verdict.DISMISSED:
            report.state = State.CLOSED
        elif report.verdict == Verdict.DISMISSED:
            report.state = State.CHECKING if report.owner else State.NEW
        report.verdict, report.reason = verdict, reason

    def log(self, event: Event, detail: str = "", note: str = "") -> None:
        author = self.operator.get_username()
        self.report.log.create(
            incident_id=self.report.incident_id, author=author, event=event, detail=detail, note=note
        )


@contextmanager
def reviewing(report_id: int, operator: User) -> Iterator[Review]:
    """Hold the report against colleagues and the pipeline, and tell the followers afterwards."""
    with transaction.atomic():
        report = Report.objects.select_for_update(no_key=True).get(pk=report_id)
        yield Review(report, operator)
        report.reviewed, report.updated_at = True, timezone.now()
        report.save()
        recount([report.pk])  # A confirmed report is not old.
        Change.objects.append(Kind.REPORTS, [report.pk], Mode.LIVE)


def hand_over(absorbed: Incident, survivor: Incident) -> list[int]:
    """Where both report a text and only the absorbed one's was reviewed, pass that work on. Returns the heirs."""
    # All of them, so that a review that is under way is waited for.
    reports = Report.objects.filter(incident__in=[absorbed, survivor]).exclude(key=None)
    locked = list(reports.select_for_update(no_key=True).order_by("pk"))
    reviewed = {each.key: each for each in locked if each.incident_id == absorbed.pk and each.reviewed}
    heirs = [each for each in locked if each.key in reviewed and not each.reviewed]
    for heir in heirs:
        twin = reviewed[heir.key]
        heir.state, heir.verdict, heir.reason, heir.owner_id = twin.state, twin.verdict, twin.reason, twin.owner_id
        heir.reviewed = True
        Place.of(twin if twin.place else heir).give_to(heir).save()
        twin.log.exclude(event=Event.TRAPPED).update(report=heir)
    ids = [heir.pk for heir in heirs]
    recount(ids)
    return ids
