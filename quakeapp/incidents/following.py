"""Keeps incidents and their reports in step with the change log."""

from collections.abc import Sequence
from datetime import datetime

from quakeapp.changes.following import follow
from quakeapp.changes.models import Change, Kind
from quakeapp.incidents import sightings
from quakeapp.incidents.counting import recount
from quakeapp.incidents.erasure import erase
from quakeapp.incidents.filing import announce, file_reports
from quakeapp.incidents.grouping import group
from quakeapp.incidents.models import Report, Sighting
from quakeapp.runtime.database import lock_until_commit

READER = LOCK = "incidents"


def take_scores(post_ids: Sequence[int], mode: str, now: datetime) -> None:
    """A second look at a post can make a report of it, or unmake one."""
    earlier_keys = sightings.forget(post_ids)
    sightings.note(post_ids)
    file_reports(Sighting.objects.filter(post__any=post_ids), mode, now)
    if earlier_keys:
        announce(recount(list(Report.objects.filter(key__any=earlier_keys).values_list("pk", flat=True))), mode, now)


HANDLERS = {Kind.ASSESSED: group, Kind.OBSERVED: group, Kind.SCORED: take_scores, Kind.ERASED: erase}


def handle(change: Change) -> None:
    lock_until_commit(LOCK)
    HANDLERS[Kind(change.kind)](change.ids, change.mode, change.known_at)


def catch_up() -> None:
    follow(READER, list(HANDLERS), handle)
