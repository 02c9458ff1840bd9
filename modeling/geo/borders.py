"""Which country a point is in or nearest to, from Natural Earth's 1:50m outlines (public domain)."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyogrio.raw
import shapely
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from modeling.geo.distance import haversine, unit_vectors
from modeling.geo.geonames import countries

TOPOJSON = Path(__file__).with_name("countries-50m.json")
# Areas without an ISO number, as GeoNames files their towns.
UNNUMBERED = {"Somaliland": "SO", "Kosovo": "XK", "N. Cyprus": "CY", "Indian Ocean Ter.": "CX", "Siachen Glacier": "IN"}
# Distance is measured to points this many degrees apart along the shore: 50 km out, that errs by under 0.4 km.
SHORE_STEP = 0.1


def locate(lat: ArrayLike, lon: ArrayLike) -> pd.DataFrame:
    """A row per point, in order: `country`, the ISO code of that or the nearest one, and `offshore_km`, 0 on land."""
    lat, lon = np.atleast_1d(lat).astype(float), np.atleast_1d(lon).astype(float)
    outlines, codes = _outlines()
    owner = np.full(len(lat), -1)
    for turn in (0, -360, 360):
        outline, point = shapely.STRtree(shapely.points(lon + turn, lat)).query(outlines, predicate="contains")
        # Outlines are sorted from large to small, so an enclave wins over the country around it.
        np.maximum.at(owner, point, outline)

    offshore = np.zeros(len(lat))
    at_sea = owner < 0
    if at_sea.any():
        tree, shore, shore_owner = _shores()
        _, nearest = tree.query(unit_vectors(lat[at_sea], lon[at_sea]))
        owner[at_sea] = shore_owner[nearest]
        offshore[at_sea] = haversine(lat[at_sea], lon[at_sea], shore[nearest, 1], shore[nearest, 0])
    return pd.DataFrame({"country": codes[owner], "offshore_km": offshore})


@cache
def _outlines() -> tuple[np.ndarray, np.ndarray]:
    """A polygon for each piece of land, and its country's code."""
    _, _, shapes, (numbers, names) = pyogrio.raw.read(TOPOJSON, layer="countries", columns=["id", "name"])
    by_number = dict(zip(countries()["isonumeric"], countries().index, strict=True))
    codes = [by_number[int(n)] if n else UNNUMBERED[name] for n, name in zip(numbers, names, strict=True)]
    pieces, owner = shapely.get_parts(shapely.from_wkb(shapes), return_index=True)
    outlines = np.array([_flatten(piece) for piece in pieces])
    order = np.argsort(-shapely.area(outlines))
    shapely.prepare(outlines)
    return outlines[order], np.array(codes)[owner[order]]


def _flatten(piece: shapely.Polygon) -> shapely.Polygon:
    """The file's rings lie on a sphere and jump at the antimeridian; these run on past ±180° instead."""
    # Antarctica's coast is stored as a hole in a tiny ring around the pole.
    ring = shapely.get_coordinates(max(shapely.get_rings(piece), key=shapely.get_num_points))
    ring[:, 0] = np.unwrap(ring[:, 0], period=360)
    if abs(ring[0, 0] - ring[-1, 0]) > 180:
        ring = np.vstack([ring, [ring[-1, 0], -90], [ring[0, 0], -90]])
    return shapely.Polygon(ring)


@cache
def _shores() -> tuple[KDTree, np.ndarray, np.ndarray]:
    rings = shapely.segmentize(shapely.get_exterior_ring(_outlines()[0]), SHORE_STEP)
    points, owner = shapely.get_coordinates(rings, return_index=True)
    # Tight cells make a search from the open ocean several times slower.
    tree = KDTree(unit_vectors(points[:, 1], points[:, 0]), leafsize=64, balanced_tree=False, compact_nodes=False)
    return tree, points, owner
