"""The shape of a sequence in time and space, which its leading quakes decide."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings

from modeling.geo.distance import haversine
from quakeapp.incidents.models import Incident
from quakeapp.quakes.models import Quake

SHAPE = ["main_id", "lat", "lon", "radius_km", "started_at", "struck_at", "ends_at"]
# What a foreshock did this shortly before cannot be told from what the main quake did, and is as urgent.
SAME_BLOW = timedelta(hours=6)


def magnitude(quake: Quake) -> float:
    return quake.mag or 0.0


def aftershock_radius_km(mag: float) -> float:
    """Gardner and Knopoff's (1974) window, or Wells and Coppersmith's (1994) rupture length where that is longer."""
    return max(10 ** (0.1238 * mag + 0.983), 10 ** (0.59 * mag - 2.44))


def shape(incident: Incident, leaders: Sequence[Quake]) -> Incident:
    main = min(leaders, key=lambda quake: (-magnitude(quake), quake.time))
    times = sorted(quake.time for quake in leaders)
    incident.main, incident.lat, incident.lon = main, main.lat, main.lon
    incident.radius_km = aftershock_radius_km(magnitude(main))
    incident.started_at, incident.ends_at = times[0], times[-1] + settings.AFTERMATH
    incident.struck_at = next(time for time in times if main.time - time <= SAME_BLOW)
    return incident


def distance_km(one: Incident, other: Incident) -> float:
    return float(haversine(one.lat, one.lon, other.lat, other.lon))


def are_one_sequence(one: Incident, other: Incident) -> bool:
    concurrent = one.started_at <= other.ends_at and other.started_at <= one.ends_at
    return concurrent and distance_km(one, other) <= max(one.radius_km, other.radius_km)
