from quakeapp.incidents.models.incidents import Incident, Member
from quakeapp.incidents.models.log import Entry, Event, Visit
from quakeapp.incidents.models.reports import TRAPPED, Place, PlacedBy, Reason, Report, Sighting, State, Town, Verdict
from quakeapp.incidents.models.situations import Quote, Situation

__all__ = [
    "TRAPPED",
    "Entry",
    "Event",
    "Incident",
    "Member",
    "Place",
    "PlacedBy",
    "Quote",
    "Reason",
    "Report",
    "Sighting",
    "Situation",
    "State",
    "Town",
    "Verdict",
    "Visit",
]
