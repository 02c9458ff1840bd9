"""What parsers give besides quakes and posts."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(slots=True, kw_only=True)
class PostDeletion:
    network: str
    id: str


@dataclass(slots=True, kw_only=True)
class AuthorDeletion:
    """An account is gone, and all its posts with it."""

    network: str
    author: str


@dataclass(slots=True, kw_only=True)
class QuakeWithdrawal:
    """A catalogue has deleted an event, and may say nothing else about it."""

    ids: tuple[str, ...]
    updated: datetime | None = None


@dataclass(slots=True, kw_only=True)
class CellRecord:
    """The intensity that people reported from one UTM box."""

    box: str
    size_km: int
    cdi: float
    responses: int
    # As (latitude, longitude).
    corners: list[tuple[float, float]]
