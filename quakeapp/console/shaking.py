"""A quake's local intensity for its page: the cells to draw, and the towns and people in them."""

from typing import Any

import pandas as pd

from modeling.geo import geonames
from modeling.geo.distance import haversine
from modeling.intensity.local import Field
from quakeapp.assessment.scale import level

REACH_KM = 1000
LEAST_LEVEL = 3
TOWNS_SHOWN = 8
CELL = ["south", "west", "north", "east", "intensity"]


def exposure(field: Field) -> dict[str, Any]:
    lat, lon, towns = field.attenuation.lat, field.attenuation.lon, geonames.towns()
    towns = towns[(towns["lat"] - lat).abs() < REACH_KM / 111]
    towns = towns.assign(km=haversine(lat, lon, towns["lat"].to_numpy(), towns["lon"].to_numpy()))
    towns = towns[(towns["km"] < REACH_KM) & (towns["population"] > 0)]
    if towns.empty:
        return {}
    intensity = pd.Series(field.at(towns["lat"].to_numpy(), towns["lon"].to_numpy()), towns.index)
    towns = towns.assign(intensity=intensity, level=intensity.map(level))
    shaken = towns[towns["level"] >= LEAST_LEVEL].sort_values(["level", "population"], ascending=False)
    levels = shaken.groupby("level", sort=False).agg(towns=("name", "size"), people=("population", "sum"))
    listed = towns.nsmallest(3, "km") if shaken.empty else shaken.head(TOWNS_SHOWN)
    return {"levels": levels.reset_index().to_dict("records"), "towns": listed.to_dict("records")}


def cells(field: Field) -> list[list[float]]:
    return field.cells[CELL].round(3).to_numpy().tolist()
