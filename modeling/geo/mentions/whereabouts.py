"""Where the author of a first-hand post probably is."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modeling.geo.mentions.finder import Mention

GEOTAG_KM = 1.0
# People travel, and give the nearest city as their home.
HOME_TOWN_KM = 25.0
# A profile that names only a state or a country.
HOME_AREA_KM = 400.0


def whereabouts(posts: pd.DataFrame, mentions: Sequence[Sequence[Mention]]) -> pd.DataFrame:
    """`lat`, `lon` and `error_km`, from the most exact of geotag, named place and profile. NaN if there is none."""
    spots = [_named(found) for found in mentions]
    named = pd.DataFrame(spots, index=posts.index, columns=["lat", "lon", "error_km"], dtype=float)
    geotag = posts[["lat", "lon"]].assign(error_km=GEOTAG_KM)
    home = posts[["home_lat", "home_lon"]].set_axis(["lat", "lon"], axis=1)
    home["error_km"] = np.where(posts["home_town"].notna(), HOME_TOWN_KM, HOME_AREA_KM)
    clues = pd.concat([geotag, named, home]).dropna().sort_values("error_km", kind="stable")
    return clues[~clues.index.duplicated()].reindex(posts.index)


def _named(mentions: Sequence[Mention]) -> tuple[float, float, float]:
    spots = [(mention.lat, mention.lon, mention.radius_km) for mention in mentions if not mention.is_epicentre]
    return min(spots, key=lambda spot: spot[2], default=(np.nan, np.nan, np.nan))
