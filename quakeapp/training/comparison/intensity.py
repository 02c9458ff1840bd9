"""The intensity models are tested on the latest quakes with a USGS value that neither has learnt from."""

import numpy as np
import pandas as pd

from modeling.intensity import default, paper
from modeling.intensity.distribution import LEVELS
from modeling.intensity.truth import observed
from quakeapp.registry.models import ModelVersion
from quakeapp.training.comparison.measures import Measure, decide, paired
from quakeapp.training.intensity import FEWEST_HELD_OUT, TrainingData
from quakeapp.training.models import Comparison, Verdict

MOST_QUAKES = 2000


def judge_default(candidate: ModelVersion, incumbent: ModelVersion | None) -> Comparison:
    assert incumbent, "An install always has a default intensity model."
    data = TrainingData.stored()
    models = [default.IntensityModel.load(version.folder()) for version in (candidate, incumbent)]
    quakes = data.reported()
    quakes = quakes[~np.any([model.in_sample(quakes.index) for model in models], axis=0)].tail(MOST_QUAKES)
    if len(quakes) < FEWEST_HELD_OUT:
        return untested(quakes)

    stream, afterwards = data.stream(default.post_spans(quakes)), default.post_spans(quakes)["end"].max()
    ours, theirs = (losses(model.assess(quakes, stream, afterwards, data.quakes), quakes) for model in models)
    measures = [mean_of(name, ours[name], theirs[name]) for name in ours if len(ours[name]) >= FEWEST_HELD_OUT]
    return decide(measures, len(quakes), "quakes")


def losses(predictions: pd.DataFrame, quakes: pd.DataFrame) -> dict[str, pd.Series]:
    cdi, low, high = observed(quakes, "cdi"), predictions["cdi_low"], predictions["cdi_high"]
    return {
        "Mean error in CDI": (predictions["cdi"] - cdi).abs(),
        "Mean error in MMI": (predictions["mmi"] - observed(quakes, "mmi")).abs().dropna(),
        "Width and misses of the 80% range (interval score)": high
        - low
        + (cdi - cdi.clip(low, high)).abs() / LEVELS[0],
    }


def judge_paper(candidate: ModelVersion, incumbent: ModelVersion | None) -> Comparison:
    data = TrainingData.stored(only_covered=True)
    models = [paper.PaperModel.load(version.folder()) for version in (candidate, incumbent) if version]
    # By the usual rules and on the whole scale, as it would serve, whatever the candidate left out of training.
    target = models[0].settings.target
    eligible = data.eligible(paper.Settings(candidate.group, target))
    quakes = eligible.drop([code for model in models for code in model.seen], errors="ignore").tail(MOST_QUAKES)
    if len(quakes) < FEWEST_HELD_OUT:
        return untested(quakes)

    stream = data.paper_stream(quakes)
    values = [model.predict(model.measure(quakes, stream))["value"] for model in models]
    if not incumbent:
        learnt_from = eligible[target].drop(quakes.index)
        values.append(pd.Series((quakes[target] if learnt_from.empty else learnt_from).median(), quakes.index))
    # A shorter window may fall in a gap that the usual one forgives.
    errors = pd.concat(values, axis=1, ignore_index=True).sub(quakes[target], axis=0).abs().dropna()
    return decide([mean_of(f"Mean error in {target.upper()}", errors[0], errors[1])], len(errors), "quakes")


def mean_of(name: str, candidate: pd.Series, incumbent: pd.Series) -> Measure:
    ours, theirs = candidate.to_numpy(float), incumbent.to_numpy(float)
    return paired(name, lambda rows: ours[rows].mean(), lambda rows: theirs[rows].mean(), len(ours), is_error=True)


def untested(quakes: pd.DataFrame) -> Comparison:
    reason = (
        f"A test takes {FEWEST_HELD_OUT} quakes with a USGS value that neither model has learnt from; "
        f"there are {len(quakes)}."
    )
    return Comparison(verdict=Verdict.UNTESTED, reason=reason)
