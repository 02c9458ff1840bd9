"""When an author deletes a post, nothing that came from it stays in a report or a situation report."""

from collections.abc import Sequence
from datetime import datetime

from quakeapp.incidents.counting import recount
from quakeapp.incidents.filing import announce, file_reports
from quakeapp.incidents.models import Place, PlacedBy, Quote, Report, Sighting
from quakeapp.incidents.sightings import forget


def erase(post_ids: Sequence[int], mode: str, now: datetime) -> None:
    Quote.objects.filter(post__any=post_ids).update(post=None, tags=[], place="", placed_by="", lat=None, lon=None)
    shown = set(Report.objects.filter(post__any=post_ids).values_list("pk", flat=True))
    keys = forget(post_ids)
    if not shown and not keys:
        return
    blanked = Report.objects.filter(pk__any=shown)
    blanked.exclude(placed_by=PlacedBy.OPERATOR).update(**Place.nowhere()._asdict())
    blanked.update(post=None, tags=[], p_damage=0, updated_at=now)

    changed = recount(list(Report.objects.filter(key__any=keys).values_list("pk", flat=True)))
    blanked.filter(copies=0).update(key=None)
    announce(changed | shown, mode, now)
    # Another author's copy now stands for the report, and gives it its place.
    file_reports(Sighting.objects.filter(post__in=blanked.values("post")), mode, now)
