"""Who could have felt a quake: how many people, how far away, in which countries and speaking what."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
import pandas as pd
from babel.languages import get_territory_language_info

from modeling.geo.distance import EARTH_RADIUS, unit_vectors
from modeling.geo.exposure import surroundings
from modeling.geo.geonames import towns
from modeling.intensity.equations import atkinson_wald_2007
from modeling.intensity.listening import microseconds
from modeling.intensity.seismic import depth_km, people_shaken, town_intensities
from modeling.text.language import normalise

# At III people indoors notice a quake; at II only a few do.
NOTICED, BARELY_NOTICED = 3, 2
# The smallest reach allows for profiles that name the nearest city.
REACHES_KM = np.geomspace(60, 2000, 60)
# A country or a language with less than this share of the people is left out.
SMALLEST_SHARE = 0.05


@dataclass(frozen=True)
class Audience:
    """`origin` is the quake's time in microseconds, and `centre` its epicentre as a unit vector.

    `loudness` counts the people who noticed it, each the more for being shaken harder.
    """

    origin: int
    loudness: float
    centre: np.ndarray
    reach_km: float
    countries: frozenset[str]

    @property
    def speakers(self) -> dict[str, float]:
        """The share of the people who speak each language."""
        return _speakers(self.countries)

    def km_from(self, other: Self) -> float:
        """In a straight line, which for near neighbours is as good as over the ground."""
        return float(EARTH_RADIUS * np.linalg.norm(self.centre - other.centre))


def audiences(quakes: pd.DataFrame) -> list[Audience]:
    around = surroundings(quakes["lat"], quakes["lon"])
    intensities = town_intensities(quakes, around)
    shaken = people_shaken(around, intensities, NOTICED) * np.exp((intensities - NOTICED).clip(0))
    by_distance = atkinson_wald_2007(quakes[["mag"]].to_numpy(float), np.hypot(REACHES_KM, depth_km(quakes)[:, None]))
    reaches = np.where(by_distance >= BARELY_NOTICED, REACHES_KM, REACHES_KM[0]).max(axis=1)
    centres = unit_vectors(quakes["lat"], quakes["lon"])
    town_countries = towns()["country"].array.take(around.row.ravel()).to_numpy(str).reshape(around.row.shape)
    countries = map(_countries, town_countries, shaken)
    rows = zip(microseconds(quakes["time"]), shaken.sum(axis=1), centres, reaches, countries, strict=True)
    return [Audience(*row) for row in rows]


def _countries(town_countries: np.ndarray, shaken: np.ndarray) -> frozenset[str]:
    codes, country = np.unique(town_countries, return_inverse=True)
    return frozenset(codes[np.bincount(country, shaken) >= SMALLEST_SHARE * shaken.sum()].tolist())


@cache
def _speakers(countries: frozenset[str]) -> dict[str, float]:
    """From Unicode's CLDR. Where countries differ, the larger share stands."""
    shares = sorted(
        (float(info["population_percent"] or 0) / 100, normalise(str(language)))
        for country in countries
        for language, info in get_territory_language_info(country).items()
    )
    return {language: share for share, language in shares if share >= SMALLEST_SHARE}
