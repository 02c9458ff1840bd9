"""The error on Puerto Rico's folds when the update's signals and baseline are chosen without the test fold.

    python -m benchmarks.intensity_selection FOLDS

QUAKEAPP_HOME must hold the catalogue and the source puerto_rico_2020, scored.
"""

import os
import sys
from datetime import timedelta
from itertools import combinations
from pathlib import Path

import django
import pandas as pd

from modeling.intensity import evidence, training
from modeling.intensity.evaluation import SEQUENCE_SPAN
from modeling.intensity.prior import Prior
from modeling.intensity.seismic import seismic_features
from modeling.intensity.update import SIGNALS, Update

BASELINES = (15, 30, 60, 180, 360)  # minutes
SUBSETS = [subset for size in range(len(SIGNALS) + 1) for subset in combinations(SIGNALS, size)]


def candidates(quakes, tested, stream):
    """What the update would learn from, for each baseline and each choice of signals."""
    seismic = seismic_features(quakes, quakes)
    prior = Prior.fit(training.apart_from(quakes, tested, SEQUENCE_SPAN), seismic)
    for minutes in BASELINES:
        evidence.BASELINE_MINUTES = minutes
        heard = evidence.gather(tested, stream, tested["time"] + timedelta(minutes=30), quakes)
        paired = training.pair(quakes, heard, prior, seismic)
        for subset in SUBSETS:
            yield (minutes, subset), paired.assign(**{name: 0.0 for name in SIGNALS if name not in subset})


def errors(paired, folds, fold):
    tested = paired[folds == fold]
    return (Update().refit(paired[folds != fold]).cdi(tested) - tested["cdi"]).abs()


def inner_error(paired, folds):
    return pd.concat(errors(paired.loc[folds.index], folds, fold) for fold in folds.unique()).mean()


def main(path):
    from quakeapp.assessment.frames import quake_frame
    from quakeapp.quakes.models import Quake
    from quakeapp.training.intensity import TrainingData
    from quakeapp.training.management.commands.evaluate_intensity import read_folds

    folds, data = read_folds(path), TrainingData.stored(["puerto_rico_2020"])
    tested = quake_frame(Quake.objects.filter(code__in=folds.index), with_intensity=True)
    options = dict(candidates(data.quakes.combine_first(tested), tested, data.stream_for_both_methods()))
    folds, found = folds[tested.index], []
    for fold in folds.unique():
        best = min(options, key=lambda choice: inner_error(options[choice], folds[folds != fold]))
        found.append(errors(options[best].loc[folds.index], folds, fold))
        print(f"Fold {fold}: {best}, error {found[-1].mean():.3f}")
    print(f"CDI MAE of {len(folds)} quakes, choosing among {len(options)}: {pd.concat(found).mean():.3f}")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "quakeapp.settings"
    django.setup()
    from django.conf import settings

    from quakeapp.runtime.services import Services

    with Services(settings.HOME):
        main(Path(sys.argv[1]))
