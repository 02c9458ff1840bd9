"""The exercise's invented earthquakes. None of this happened, and none of its figures is a measurement."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from quakeapp.quakes.records import QuakeRecord

MINUTE = timedelta(minutes=1)
# When each step of the catalogue's work comes, in minutes after the origin.
LISTED, REVISED, OBSERVED = 1.5, 6, 10


@dataclass(frozen=True)
class Shock:
    minute: float  # From the start of the exercise.
    place: str
    lang: str
    lat: float
    lon: float
    depth: float
    mag: float
    cdi: float | None

    def origin(self, start: datetime) -> datetime:
        return start + self.minute * MINUTE


SHOCKS = [
    Shock(-95, "Umbria, Italy", "it", 42.96, 12.74, 9, 3.4, 3.6),
    Shock(-70, "Geysers, California", "en", 38.80, -122.80, 3, 2.7, 2.0),
    Shock(-55, "Atacama, Chile", "es", -26.20, -70.90, 40, 4.4, None),
    Shock(-22, "Near Foligno, Umbria, Italy", "it", 42.93, 12.77, 8, 6.2, 8.2),
    Shock(-9, "Near Trevi, Umbria, Italy", "it", 42.87, 12.79, 9, 4.6, 5.4),
    Shock(2, "Near Hayward, California", "en", 37.68, -122.08, 10, 5.8, 7.1),
    Shock(7, "Off Valparaíso, Chile", "es", -33.00, -71.80, 28, 7.1, 7.6),
    Shock(14, "Near Fremont, California", "en", 37.57, -121.98, 8, 4.1, 4.4),
    Shock(19, "Off Viña del Mar, Chile", "es", -32.85, -71.75, 25, 5.5, 5.0),
    Shock(28, "Near Spello, Umbria, Italy", "it", 43.00, 12.70, 8, 5.1, 6.3),
]


def catalogue(start: datetime) -> Iterator[tuple[datetime, QuakeRecord]]:
    """Each record with the time it comes in. A first magnitude runs low, and intensities come late, as real ones do."""
    for number, shock in enumerate(SHOCKS, start=1):
        origin = shock.origin(start)
        first = QuakeRecord(
            id=f"exercise{number}",
            time=origin,
            lat=shock.lat,
            lon=shock.lon,
            depth=shock.depth,
            mag=round(shock.mag - 0.2, 1),
            place=f"EXERCISE: {shock.place}",
            status="automatic",
        )
        revised = replace(first, mag=shock.mag, status="reviewed")
        steps = {LISTED: first, REVISED: revised}
        if shock.cdi:
            steps[OBSERVED] = replace(revised, has_intensity=True, cdi=shock.cdi, felt=round(2.5**shock.cdi))
        for minutes, record in steps.items():
            known_at = origin + minutes * MINUTE
            yield known_at, replace(record, updated=known_at)
