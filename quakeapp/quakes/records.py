from dataclasses import dataclass
from datetime import datetime


@dataclass(slots=True, kw_only=True)
class QuakeRecord:
    """An event as one catalogue describes it at one moment. Every parser gives these."""

    id: str
    other_ids: tuple[str, ...] = ()
    time: datetime
    lat: float
    lon: float
    depth: float | None = None
    mag: float | None = None
    mag_type: str = ""
    place: str = ""
    kind: str = "earthquake"
    status: str = ""
    updated: datetime | None = None
    # Many formats have no intensity fields at all, which is not USGS saying that there is no value.
    has_intensity: bool = False
    cdi: float | None = None
    mmi: float | None = None
    felt: int | None = None
    alert: str = ""


@dataclass(slots=True, kw_only=True)
class CellRecord:
    """The intensity that people reported from one UTM box."""

    box: str
    size_km: int
    cdi: float
    responses: int
    # As (latitude, longitude).
    corners: list[tuple[float, float]]
