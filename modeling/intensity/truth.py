"""Which of USGS's intensities count as observations."""

import pandas as pd


def observed(quakes: pd.DataFrame, scale: str) -> pd.Series:
    """Each quake's `cdi` or `mmi`, or NaN. A value under 1, or a CDI without a response, is a placeholder."""
    values = quakes[scale].astype(float)
    counts = values >= 1
    if scale == "cdi":
        counts &= quakes["felt"].astype(float) >= 1
    return values.where(counts)
