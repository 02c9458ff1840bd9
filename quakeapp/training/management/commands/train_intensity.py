import json
import shlex
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from modeling.errors import TooLittleDataError, UserError
from modeling.intensity import figures, paper
from quakeapp.training.candidates import add_override_option, offer
from quakeapp.training.intensity import CREDITS, TrainingData

PAPER_OPTIONS = ["preset", "criterion", "step", "words_only", "figures", "json"]


class Command(BaseCommand):
    help = "Train an intensity model on the stored quakes and posts, and activate it if it proves no worse."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--method", choices=["default", "paper"], default="default")
        parser.add_argument(
            "--out",
            type=Path,
            metavar="DIR",
            help="Write the model here and activate nothing. The paper's models each get a folder inside.",
        )
        add_override_option(parser)
        parser.add_argument("--source", action="append", default=[], help="Learn only from this source; repeatable.")
        parser.add_argument("--credit", action="append", default=[], help="Whose posts they are, for the model's card.")
        parser.add_argument("--afresh", action="store_true", help="Keep no part of the active default model.")
        group = parser.add_argument_group("the paper's method")
        group.add_argument(
            "--preset", action="append", choices=paper.PRESETS, help="An experiment of Table 4; by default all five."
        )
        group.add_argument("--criterion", choices=["bic", "aic"], help="What the stepwise search minimises (bic).")
        group.add_argument("--step", type=int, help="Take the model at this step of the trace, not at the minimum.")
        group.add_argument("--words-only", action="store_true", help="Learn proto-words and fit no model.")
        group.add_argument("--figures", type=Path, metavar="DIR", help="Draw Figures 2-4 and the residuals here.")
        group.add_argument("--json", action="store_true", help="Print the results, with coefficients, as JSON.")

    def handle(self, *args: Any, **options: Any) -> None:
        given = [name for name in PAPER_OPTIONS if options[name] is not None and options[name] is not False]
        if options["method"] == "default" and given:
            raise CommandError(f"--{given[0].replace('_', '-')} needs --method paper.", returncode=2)
        if options["words_only"] and not {"preset", "words_only"}.issuperset(given):
            raise CommandError("--words-only fits no model, so it takes none of a model's options.", returncode=2)
        if options["step"] is not None and len(options["preset"] or []) != 1:
            raise CommandError("--step needs one --preset.", returncode=2)
        for folder in filter(None, (options["out"], options["figures"])):
            make_folder(folder)

        data = TrainingData.gather(options["source"], only_covered=options["method"] == "paper")
        details = {"credits": CREDITS + options["credit"], "rebuild": rebuild_command(options)}
        with TemporaryDirectory() as scratch:
            out = options["out"] or Path(scratch)
            if options["method"] == "default":
                folders = self.train_default(data, options, out, details)
            elif options["words_only"]:
                folders = self.learn_words(data, options["preset"] or list(paper.PRESETS), out, details)
            else:
                folders = self.train_paper(data, options, out, details)
            if options["out"]:
                self.note(f"Wrote {', '.join(map(str, folders))}; nothing was activated.")
            else:
                for folder in folders:
                    # Both CNA experiments are kept, and the one on the whole scale serves.
                    is_spare = folder.name == "paper-cna-felt" and out / "paper-cna" in folders
                    offer(folder, options["override"], may_serve=not is_spare)

    def train_default(
        self, data: TrainingData, options: dict[str, Any], out: Path, details: dict[str, Any]
    ) -> list[Path]:
        model, inputs = (data if options["out"] else data.for_default()).train_default(options["afresh"])
        model.save(out, **inputs | details)
        for part, record in model.records.items():
            self.stdout.write(f"The {part} rests on {len(record.ids):,} quakes.")
        for note in model.notes:
            self.note(note)
        return [out]

    def learn_words(self, data: TrainingData, presets: list[str], out: Path, details: dict[str, Any]) -> list[Path]:
        folders = []
        for group in dict.fromkeys(group for name in presets for group in paper.PRESETS[name].groups):
            settings = paper.Settings(group)
            learnt, inputs = data.learn_proto_words(settings)
            if words := learnt.get(group):
                self.stdout.write(
                    f"{group} strong: {' '.join(words.strong)}\n{group} moderate: {' '.join(words.moderate)}"
                )
                folders.append(out / f"protowords-{group.lower()}")
                words.save(folders[-1], settings=asdict(settings.word_rules), **inputs | details)
            else:
                self.note(f"{group}: too few posts about strong or moderate quakes, or none to contrast them with.")
        if not folders:
            raise TooLittleDataError("No proto-words were learnt.")
        return folders

    def train_paper(
        self, data: TrainingData, options: dict[str, Any], out: Path, details: dict[str, Any]
    ) -> list[Path]:
        models, refusals = {}, {}
        for name, preset in paper.PRESETS.items():
            if name not in (options["preset"] or paper.PRESETS):
                continue
            settings = replace(preset, criterion=options["criterion"] or preset.criterion, step=options["step"])
            try:
                models[name], inputs = (data if options["out"] else data.for_paper(settings)).train_paper(settings)
            except TooLittleDataError as error:
                refusals[name] = str(error)
                self.note(f"{settings.title}: {error}")
                continue
            models[name].save(out / f"paper-{name}", **inputs | details)
            # A model carries its own words. A copy by itself serves a group that has no model.
            if options["out"] and (words := models[name].proto_words.get(settings.group)):
                rules = asdict(settings.word_rules)
                words.save(out / f"protowords-{words.group.lower()}", settings=rules, **inputs | details)
            if options["figures"]:
                figures.draw(models[name], options["figures"], name)
        if not models:
            raise TooLittleDataError("No model was trained.")
        self.report(models, refusals, options["json"])
        return [out / f"paper-{name}" for name in models]

    def report(self, models: dict[str, paper.PaperModel], refusals: dict[str, str], as_json: bool) -> None:
        if as_json:
            results = {
                name: {**model.statistics, "dropped": model.dropped, **model.regression.to_json()}
                for name, model in models.items()
            }
            self.stdout.write(json.dumps({"models": results, "refused": refusals}, indent=1))
        else:
            self.stdout.write(figures.results_table(list(models.values())))
            for model in models.values():
                self.stdout.write(f"\n{figures.summary(model)}")
        for model in models.values():
            if model.statistics["press_r2"] <= 0:
                self.note(f"{model.settings.title}: quakes left out of the fit are predicted worse than by the mean.")

    def note(self, message: str) -> None:
        self.stderr.write(message, style_func=str)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot write to {folder}: {error.strerror}.") from error


def rebuild_command(options: dict[str, Any]) -> str:
    words = ["quakeapp", "train", "intensity"]
    for name in ("method", "preset", "criterion", "step", "source", "credit"):
        for value in options[name] if isinstance(options[name], list) else [options[name]]:
            words += [] if value is None else [f"--{name}", str(value)]
    return shlex.join(words + ["--words-only"] * options["words_only"] + ["--afresh"] * options["afresh"])
