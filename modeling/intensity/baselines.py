"""What the default method has to beat."""

from contextlib import suppress

import numpy as np
import pandas as pd

from modeling.errors import TooLittleDataError
from modeling.intensity import features, paper, windows
from modeling.intensity.prior import HIGHEST_MMI
from modeling.intensity.stream import Stream
from modeling.intensity.truth import observed


def predict(
    training: pd.DataFrame, tested: pd.DataFrame, seismic: pd.DataFrame, stream: Stream
) -> dict[str, pd.DataFrame]:
    """Each baseline's `cdi`, and `mmi` where it gives one. `seismic` has the tested quakes' `seismic_features`."""
    median, by_magnitude = pd.DataFrame(index=tested.index), pd.DataFrame(index=tested.index)
    for scale in ("cdi", "mmi"):
        truth = observed(training, scale).dropna()
        mags = training.loc[truth.index, "mag"]
        median[scale] = truth.median()
        by_magnitude[scale] = np.polyval(np.polyfit(mags, truth, 1), tested["mag"]) if mags.nunique() > 1 else np.nan
    allen = seismic.loc[tested.index, "shaking_nearest_town"].astype(float).clip(1, HIGHEST_MMI)
    return {
        "median": median,
        "magnitude alone": by_magnitude,
        "Allen 2012": pd.DataFrame({"cdi": allen, "mmi": allen}),
        "paper": _by_the_paper(training, tested, stream),
    }


def _by_the_paper(training: pd.DataFrame, tested: pd.DataFrame, stream: Stream) -> pd.DataFrame:
    """NaN for a quake without coverage, or whose group has too few training quakes."""
    found = pd.DataFrame({"cdi": np.nan}, index=tested.index)
    covered = tested[windows.covered(tested, stream.coverage)]
    for group, members in covered.groupby(windows.groups(covered)):
        with suppress(TooLittleDataError):
            model = paper.train(training, stream, paper.Settings(str(group)))
            found.loc[members.index, "cdi"] = model.predict(features.compute(members, stream, model.proto_words))[
                "value"
            ]
    return found
