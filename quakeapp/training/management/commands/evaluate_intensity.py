import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from django.core.management.base import BaseCommand, CommandParser

from modeling.errors import TooLittleDataError, UserError
from modeling.intensity import evaluation, report
from quakeapp.assessment import trained
from quakeapp.assessment.frames import quake_frame
from quakeapp.connectors.tables import read_table
from quakeapp.connectors.values import text
from quakeapp.quakes.models import Alias, Quake
from quakeapp.registry.models import Task
from quakeapp.training.intensity import TrainingData


class Command(BaseCommand):
    help = (
        "Score the default method, the paper's and the baselines on held-out quakes: on the latest stored year, "
        "and in five folds of the quakes that a source heard. --year or --folds runs only that test."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--year", type=int, help="Train on earlier years and test on this one.")
        parser.add_argument("--folds", type=Path, metavar="FILE", help="A table of id and fold: the quakes to test.")
        parser.add_argument("--source", action="append", default=[], help="Use only this source; repeatable.")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        year, folds = options["year"], read_folds(options["folds"]) if options["folds"] else None
        data = TrainingData.gather(options["source"])
        if folds is not None:
            # A quake that is asked for by name is tested even if it is too small to be assessed.
            named = Quake.objects.standing().filter(code__in=folds.index, mag__isnull=False)
            data = replace(data, quakes=data.quakes.combine_first(quake_frame(named, with_intensity=True)))
        quakes, stream, active = data.quakes, data.stream_for_both_methods(), trained.active(Task.INTENSITY).model
        if quakes.empty:
            raise TooLittleDataError("There are no quakes to test on: import a catalogue first.")

        tests = {}
        if year is not None or folds is None:
            tests["year"] = lambda: evaluation.by_year(quakes, stream, active, year)
        if folds is not None or year is None:
            tests["folds"] = lambda: evaluation.by_folds(quakes, stream, active, folds)
        trials, refusals = {}, []
        for name, test in tests.items():
            self.stderr.write(f"Training and testing by {name}...", style_func=str)
            try:
                trials[name] = test()
            except TooLittleDataError as error:
                refusals.append(str(error))
        if not trials or (refusals and year is not None):
            raise TooLittleDataError(" ".join(refusals))

        for refusal in refusals:
            self.stderr.write(refusal, style_func=str)
        if options["json"]:
            self.stdout.write(json.dumps({name: report.as_data(trial) for name, trial in trials.items()}, indent=1))
        else:
            self.stdout.write("\n\n".join(map(report.as_text, trials.values())))


def read_folds(path: Path) -> pd.Series:
    """Each quake's fold, by the id that it is stored under."""
    with read_table(path, {"id": ["id"], "fold": ["fold"]}, required=["id", "fold"]) as table:
        given = {text(row["id"]).strip(): text(row["fold"]).strip() for _, row in table}
    usable = Quake.objects.standing().filter(mag__isnull=False)
    codes = dict(Alias.objects.filter(code__in=given, quake__in=usable).values_list("code", "quake__code"))
    for alias, fold in given.items():
        if alias not in codes:
            raise UserError(f"{path} names {alias!r}, which is not a stored earthquake with a magnitude.")
        if not fold:
            raise UserError(f"{path} gives no fold for {alias!r}.")
    return pd.Series({codes[alias]: fold for alias, fold in given.items()}, dtype=str)
