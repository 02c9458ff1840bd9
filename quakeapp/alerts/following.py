"""Turns the change log into alerts. Only live news pages anyone: imports, backfills and replays pass in silence."""

from quakeapp.alerts.damage import note_reports, tell_of_reports
from quakeapp.alerts.models import Rule
from quakeapp.alerts.shaking import cancel_deleted, tell_of_shaking
from quakeapp.changes.following import follow
from quakeapp.changes.models import Change, Kind, Mode

READER = "alerts"
HANDLERS = {Kind.ASSESSED: tell_of_shaking, Kind.QUAKES: cancel_deleted, Kind.REPORTS: note_reports}


def handle(change: Change) -> None:
    if change.mode == Mode.LIVE and (rules := list(Rule.objects.filter(is_enabled=True))):
        HANDLERS[Kind(change.kind)](change.ids, rules, change.known_at)


def catch_up() -> None:
    follow(READER, list(HANDLERS), handle)
    tell_of_reports()
