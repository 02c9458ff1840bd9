"""Scores a candidate and the active model on the same held-out data, which neither was trained on."""

from pkgutil import resolve_name

from quakeapp.registry.models import ModelVersion, Task
from quakeapp.training.models import Comparison, Verdict
from quakeapp.training.progress import stage

# By name, so that only the libraries of the model at hand are loaded.
JUDGES: dict[str, str] = {
    Task.DAMAGE: f"{__name__}.damage:judge",
    Task.INTENSITY: f"{__name__}.intensity:judge_default",
    Task.PAPER_CDI: f"{__name__}.intensity:judge_paper",
    Task.PAPER_MMI: f"{__name__}.intensity:judge_paper",
}


def compare(candidate: ModelVersion) -> Comparison:
    stage(80, "Testing on held-out data")
    incumbent = candidate.incumbent()
    if candidate.task in JUDGES:
        comparison = resolve_name(JUDGES[candidate.task])(candidate, incumbent)
    else:
        comparison = Comparison(verdict=Verdict.UNTESTED, reason="Proto-words predict nothing by themselves.")
    comparison.candidate, comparison.incumbent = candidate, incumbent
    comparison.save()
    return comparison
