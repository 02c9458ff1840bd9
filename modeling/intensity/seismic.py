"""What the prior knows of a quake: its time, position, depth and magnitude, and what follows from them."""

from datetime import timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.special import expit

from modeling.geo.borders import locate
from modeling.geo.distance import EARTH_RADIUS, unit_vectors
from modeling.geo.exposure import SIZE_CLASSES, Surroundings, surroundings
from modeling.intensity.equations import allen_2012, atkinson_wald_2007

# What USGS itself assumes when it cannot determine a depth.
USUAL_DEPTH_KM = 10.0
SEQUENCE_KM = 100
SEQUENCE_TIME = timedelta(hours=24)
# Catalogues differ in how many smaller quakes they list.
SEQUENCE_MAG = 2.45
# Older intensities come from selections of notable quakes and earlier ShakeMap releases. The prior is told the year
# so that it can allow for that; all years since the catalogue became continuous are alike to it.
ERAS = (2012.0, 2021.85)
# Bounds the memory taken by the matrices of quakes by towns.
BATCH = 10_000


class Pairs(NamedTuple):
    """Positions in two frames of quakes, and the minutes by which the first follows the other."""

    quake: np.ndarray
    other: np.ndarray
    minutes: np.ndarray


def seismic_features(quakes: pd.DataFrame, concurrent: pd.DataFrame) -> pd.DataFrame:
    """A row per quake. Names that start with `shaking` grow with its strength."""
    batches = (quakes.iloc[start : start + BATCH] for start in range(0, max(len(quakes), 1), BATCH))
    exposure = pd.concat(_exposure(batch) for batch in batches)
    return pd.concat([_origin(quakes), exposure, _sequence(quakes, concurrent)], axis=1).astype(np.float32)


def depth_km(quakes: pd.DataFrame) -> np.ndarray:
    """Depths are measured from sea level, so under mountains they can be negative."""
    return quakes["depth"].astype(float).fillna(USUAL_DEPTH_KM).clip(lower=1).to_numpy()


def town_intensities(quakes: pd.DataFrame, around: Surroundings) -> np.ndarray:
    return atkinson_wald_2007(quakes[["mag"]].to_numpy(float), np.hypot(around.km, depth_km(quakes)[:, None]))


def people_shaken(around: Surroundings, intensities: np.ndarray, level: float) -> np.ndarray:
    """The people of each town who should feel that intensity or more, allowing for the equation's scatter."""
    return around.population * expit(3 * (intensities - level))


def close_pairs(quakes: pd.DataFrame, others: pd.DataFrame, span: timedelta) -> Pairs:
    """Each quake with each of the others that is within `SEQUENCE_KM` of it, and within `span` before or after."""

    def scaled(frame: pd.DataFrame) -> np.ndarray:
        spans = (frame["time"] - pd.Timestamp(0, tz="UTC")) / span
        return np.column_stack([unit_vectors(frame["lat"], frame["lon"]) * EARTH_RADIUS / SEQUENCE_KM, spans])

    here, there = scaled(quakes), scaled(others)
    pairs = KDTree(here).sparse_distance_matrix(KDTree(there), 1, p=np.inf, output_type="ndarray")
    apart = here[pairs["i"]] - there[pairs["j"]]
    near = np.linalg.norm(apart[:, :3], axis=1) < 1
    return Pairs(pairs["i"][near], pairs["j"][near], apart[near, 3] * (span / timedelta(minutes=1)))


def _origin(quakes: pd.DataFrame) -> pd.DataFrame:
    time = quakes["time"].dt
    solar_angle = np.radians(15 * (time.hour + time.minute / 60) + quakes["lon"])
    x, y, z = unit_vectors(quakes["lat"], quakes["lon"]).T
    return pd.DataFrame(
        {
            "shaking_mag": quakes["mag"],
            "log_depth": np.log(depth_km(quakes) + 2),
            "lat": quakes["lat"],
            "x": x,
            "y": y,
            "z": z,
            "hour_sin": np.sin(solar_angle),
            "hour_cos": np.cos(solar_angle),
            "era": (time.year + time.day_of_year / 366).clip(*ERAS),
        }
    )


def _exposure(quakes: pd.DataFrame) -> pd.DataFrame:
    mag, depth = quakes["mag"].to_numpy(float), depth_km(quakes)
    around = surroundings(quakes["lat"], quakes["lon"])
    intensities = town_intensities(quakes, around)
    offshore = locate(quakes["lat"], quakes["lon"])["offshore_km"].to_numpy()
    columns = {
        "log_offshore": np.log(offshore + 3),
        "shaking_epicentre": allen_2012(mag, depth),
        "shaking_land": allen_2012(mag, np.hypot(offshore, depth)),
        "shaking_land_reported": atkinson_wald_2007(mag, np.hypot(offshore, depth)),
        "shaking_nearest_town": allen_2012(mag, np.hypot(around.km[:, 0], depth)),
    }
    for size in SIZE_CLASSES:
        km = around.km_to_town(size)
        columns[f"log_km_town_{size}"] = np.log1p(km)
        columns[f"shaking_town_{size}"] = atkinson_wald_2007(mag, np.hypot(km, depth))
    for people in (3_000, 30_000, 300_000, 3_000_000):
        km = np.hypot(around.km_to_reach(people), depth)
        columns[f"log_km_people_{people}"] = np.log(km)
        columns[f"shaking_people_{people}"] = allen_2012(mag, km)
    for radius in (10, 30, 100, 300):
        columns[f"log_people_{radius}_km"] = np.log10(1 + around.people_within(radius))
    for level in (2, 3, 4, 5, 6):
        columns[f"shaking_exposed_{level}"] = np.log10(0.01 + people_shaken(around, intensities, level).sum(axis=1))
    return pd.DataFrame(columns, index=quakes.index)


def _sequence(quakes: pd.DataFrame, concurrent: pd.DataFrame) -> pd.DataFrame:
    """Earlier quakes nearby: after a shock, people report smaller ones, and some file their reports under them."""
    others = concurrent[concurrent["mag"] >= SEQUENCE_MAG]
    pairs = close_pairs(quakes, others, SEQUENCE_TIME)
    later, earlier, minutes = (column[pairs.minutes > 0] for column in pairs)
    mags = others["mag"].to_numpy(float)[earlier]

    def largest(values: np.ndarray) -> np.ndarray:
        found = np.zeros(len(quakes))
        np.maximum.at(found, later, values)
        return found

    fading = largest(mags - np.log10(1 + minutes / 10))
    columns = {
        "log_earlier": np.log1p(np.bincount(later, minlength=len(quakes))),
        "earlier_mag_hour": largest(mags * (minutes < 60)),
        "earlier_mag_day": largest(mags),
        "earlier_mag_fading": fading,
        "earlier_mag_excess": fading - quakes["mag"].to_numpy(float),
    }
    return pd.DataFrame(columns, index=quakes.index)
