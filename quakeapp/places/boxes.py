import math
from dataclasses import dataclass
from typing import Self

from django.db.models import Q

KM_PER_DEGREE = 111.2


@dataclass(frozen=True)
class Box:
    """An area between two meridians and two parallels. Across the antimeridian, `east` runs on past 180."""

    west: float
    south: float
    east: float
    north: float

    @classmethod
    def parse(cls, text: str) -> Self:
        """From "west,south,east,north", on any copy of the world."""
        west, south, east, north = edges = [float(edge) for edge in text.split(",")]
        if not all(map(math.isfinite, edges)) or south > north:
            raise ValueError(f"{text} is not a box")
        return cls(west, south, east if east >= west else east + 360, north)

    def __str__(self) -> str:
        return f"{self.west},{self.south},{self.east},{self.north}"

    def widened(self, km: float) -> "Box":
        up = km / KM_PER_DEGREE
        across = up / math.cos(math.radians(min(89, max(abs(self.south), abs(self.north)))))
        return Box(self.west - across, self.south - up, self.east + across, self.north + up)

    def holds(self) -> Q:
        """Matches the rows whose `lat` and `lon` lie inside."""
        shift = 360 * math.floor((self.west + 180) / 360)
        west, east = self.west - shift, self.east - shift
        return Q(lat__range=(self.south, self.north)) & (Q(lon__range=(west, east)) | Q(lon__lte=east - 360))
