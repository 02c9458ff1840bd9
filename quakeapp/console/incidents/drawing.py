"""What the incidents' maps draw, as data for their script."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import Count
from django.utils.translation import ngettext

from quakeapp.incidents.models import Incident, PlacedBy
from quakeapp.incidents.models.reports import PINNED, ReportQuerySet

MOST_SITES = MOST_QUAKES = 500


def town_marks(towns: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    fields = ["key", "name", "lat", "lon", "position", "trapped", "not_heard_from"]
    return [{field: town[field] for field in fields} for town in towns]


def site_marks(reports: ReportQuerySet) -> list[dict[str, Any]]:
    """The reports at one spot make one mark."""
    spots = reports.exclude(place="").order_by().values("place", "placed_by", "lat", "lon", "area_km")
    counted = spots.annotate(reports=Count("pk"), trapped=Count("pk", filter=PINNED))
    sites = counted.order_by("-trapped", "-reports", "lat", "lon")[:MOST_SITES]
    return [{**site, "label": label(site)} for site in sites]


def label(site: Mapping[str, Any]) -> str:
    count = ngettext("%(place)s: %(reports)d report", "%(place)s: %(reports)d reports", site["reports"]) % site
    return f"{count} ({PlacedBy(site['placed_by']).label})"


def quake_marks(incident: Incident) -> list[tuple[float, float, float | None]]:
    quakes = incident.quakes().exclude(mag=None).order_by("-mag", "pk")
    return list(quakes.values_list("lat", "lon", "mag")[:MOST_QUAKES])


def epicentre_mark(incident: Incident) -> dict[str, Any]:
    return {"lat": incident.lat, "lon": incident.lon, "name": str(incident)}
