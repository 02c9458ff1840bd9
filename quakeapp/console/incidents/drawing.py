"""What the incidents' maps draw, as data for their script."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Max
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from quakeapp.incidents.models import Incident
from quakeapp.incidents.models.reports import PINNED, ReportQuerySet

MOST_SITES = MOST_QUAKES = 500


def town_marks(towns: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    fields = ["key", "name", "lat", "lon", "position", "trapped", "not_heard_from"]
    return [{field: town[field] for field in fields} for town in towns]


def site_marks(reports: ReportQuerySet) -> list[dict[str, Any]]:
    """The reports at one spot make one mark."""
    spots = reports.exclude(place="").order_by().values("place", "placed_by", "lat", "lon", "area_km")
    sites = list(
        spots.annotate(reports=Count("pk"), trapped=Count("pk", filter=PINNED), latest=Max("pk")).order_by(
            "-trapped", "-reports", "latest"
        )[:MOST_SITES]
    )
    for site in sites:
        label = ngettext("%(place)s: %(reports)d report", "%(place)s: %(reports)d reports", site["reports"]) % site
        site["label"] = f"{label} ({_('geotag')})" if site["placed_by"] == "geotag" else label
    return sites


def quake_marks(incident: Incident) -> list[tuple[float, float, float]]:
    quakes = incident.quakes().exclude(mag=None).order_by("-mag", "pk")
    return list(quakes.values_list("lat", "lon", "mag")[:MOST_QUAKES])


def epicentre_mark(incident: Incident) -> dict[str, Any]:
    return {"lat": incident.lat, "lon": incident.lon, "name": str(incident)}
