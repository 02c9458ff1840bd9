"""What the intensity models are given. Times are UTC, as `datetime64[us, UTC]`.

A frame of quakes is indexed by catalogue id and has `time`, `lat`, `lon`, `depth` (km, may be NaN) and `mag`.
Only training and evaluation also get USGS's `cdi`, `mmi` and `felt`.
"""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Stream:
    """What the sources heard around some quakes.

    `posts` has a row per post and source that saw it, sorted by time:

    - `post` (the same for each source), `source`, `time`;
    - `account`, an opaque integer (`Int64`, missing if unknown), and the geotag, `lat` and `lon`;
    - the columns of `modeling.text.description.describe`;
    - `is_repost`, `p_damage`, `p_not_relevant`, `p_eyewitness` and `p_bulletin` (NaN without text).

    `history` has just `source`, `time`, `lang` and `has_text`, for the earlier days that F9 compares with.
    `coverage` has `source`, `start` and `end`: the disjoint intervals in which each source was listening.
    """

    posts: pd.DataFrame
    history: pd.DataFrame
    coverage: pd.DataFrame
