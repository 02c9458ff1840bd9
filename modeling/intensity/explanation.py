"""One sentence on what drove each prediction."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

UNLIKELY = 0.2
# A smaller rise does not show in a value with one decimal.
SMALLEST_RISE = 0.05


def explain(
    quakes: pd.DataFrame, features: pd.DataFrame, evidence: pd.DataFrame, found: pd.DataFrame, rises: pd.DataFrame
) -> list[str]:
    facts = pd.concat([quakes[["mag", "depth"]], evidence, found[["cdi", "cdi_seismic", "p_felt"]]], axis=1).assign(
        people=10 ** features["log_people_30_km"].astype(float) - 1,
        town_km=np.expm1(features["log_km_town_0"].astype(float)),
        by_sequence=rises.filter(like="sequence").sum(axis=1) > rises.sum(axis=1) / 2,
    )
    rows: Iterator[Any] = facts.itertuples()
    return [f"{_seismic(row)}; {_posts(row)}." for row in rows]


def _seismic(quake: Any) -> str:
    depth = "an unknown depth" if pd.isna(quake.depth) else f"{max(quake.depth, 0):.0f} km depth"
    if quake.town_km > 30:
        setting = f"{_roughly(quake.town_km)} km from the nearest town"
    else:
        setting = f"with about {_roughly(quake.people)} people in towns within 30 km"
    if quake.p_felt < UNLIKELY:
        verdict = f"is unlikely to be felt and would reach about {quake.cdi_seismic:.1f} if it were"
    else:
        verdict = f"suggests {quake.cdi_seismic:.1f}"
    return f"Magnitude {quake.mag:.1f} at {depth}, {setting}, {verdict}"


def _posts(quake: Any) -> str:
    rise = quake.cdi - quake.cdi_seismic
    if not quake.covered:
        return "with no coverage by any source, this rests on seismic data alone"
    if not quake.heard:
        return "as no source hears that area, this rests on seismic data alone"
    if rise >= SMALLEST_RISE and quake.by_sequence:
        return f"talk of an earlier quake in the same place, whose reports may mix with this one's, adds {rise:.1f}"
    if quake.voices > 1 and quake.own < 0.5:
        talk = "posts from the area, mostly about other quakes,"
    else:
        talk = f"independent posts from the area ({_roughly(quake.voices)}, against a usual {_roughly(quake.usual)})"
    return f"{talk} add {rise:.1f}" if rise >= SMALLEST_RISE else f"{talk} do not change that"


def _roughly(number: float) -> str:
    """To two significant digits."""
    return f"{float(f'{number:.2g}'):,.0f}"
