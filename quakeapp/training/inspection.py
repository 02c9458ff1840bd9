"""Tries an uploaded model on invented input, so that one that would break the pipeline is never stored."""

from pathlib import Path

import numpy as np
import pandas as pd
from django.utils import timezone

import modeling.damage
from modeling.cards import read_card
from modeling.damage.labels import PROBABILITIES
from modeling.errors import UserError
from modeling.intensity import default, features, figures, paper, windows
from modeling.intensity.protowords import MODERATE_WORDS, STRONG_WORDS, ProtoWords
from quakeapp.assessment.frames import ORIGIN, frame_of, load_stream
from quakeapp.registry.models import Task
from quakeapp.training.classifier import has_seen

GROUPS: dict[str, list[str]] = {
    Task.DAMAGE: [""],
    Task.INTENSITY: [""],
    Task.PROTO_WORDS: list(windows.LANGUAGES),
    Task.PAPER_CDI: list(windows.LANGUAGES),
    Task.PAPER_MMI: [paper.ALL],
}
TEXTS = ["The school has collapsed and people are hurt", "Pizza tonight?"]


def inspect(folder: Path) -> None:
    try:
        card = read_card(folder)
        if card["group"] not in GROUPS.get(card["task"], []) or card["method"] not in ("default", "paper"):
            raise ValueError("its card names a task, group or method that this site does not have")
        if not np.isfinite(TRIALS[card["task"]](folder)).all():
            raise ValueError("its answers are not numbers")
    # A model that someone else made can be wrong in any way, and each library has its own exceptions.
    except Exception as error:
        cause = str(error).replace(str(folder), "the upload").split("\n")[0].rstrip(".")
        raise UserError(f"This is not a usable model ({type(error).__name__}: {cause[:200]}).") from error


def try_damage(folder: Path) -> np.ndarray:
    has_seen(folder, pd.DataFrame({"fingerprint": [0], "event": [""]}))
    return modeling.damage.load(folder).final_scores(TEXTS, ["en", "en"])[list(PROBABILITIES)].to_numpy(float)


def try_default(folder: Path) -> np.ndarray:
    now = timezone.now()
    quake = frame_of([(now, 38.0, -122.0, 10.0, 5.0)], ORIGIN).set_axis(["trial"])
    stream = load_stream(default.post_spans(quake), now=now)
    found = default.IntensityModel.load(folder).assess(quake, stream, now, quake)
    return found.select_dtypes("number").to_numpy(float)


def try_paper(folder: Path) -> np.ndarray:
    model = paper.PaperModel.load(folder)
    card, settings = read_card(folder), model.settings
    if (card["task"], card["group"]) != (f"paper_{settings.target}", settings.group):
        raise ValueError("its card and its settings disagree")
    if not 0 < settings.minutes_per_magnitude <= windows.MINUTES_PER_MAGNITUDE:
        raise ValueError("its window is out of range")
    for words in model.proto_words.values():
        check_words(words)
    figures.results_row(model)
    for kind in figures.kinds(model):
        figures.png(model, kind)
    return model.predict(pd.DataFrame(1.0, [0], features.NAMES))["value"].to_numpy()


def try_proto_words(folder: Path) -> np.ndarray:
    check_words(ProtoWords.load(folder))
    return np.empty(0)


def check_words(words: ProtoWords) -> None:
    for listed, most in ((words.strong, STRONG_WORDS), (words.moderate, MODERATE_WORDS)):
        if not (isinstance(listed, list) and len(listed) <= most and all(isinstance(word, str) for word in listed)):
            raise ValueError("its proto-words are not two short lists of words")


TRIALS = {
    Task.DAMAGE: try_damage,
    Task.INTENSITY: try_default,
    Task.PROTO_WORDS: try_proto_words,
    Task.PAPER_CDI: try_paper,
    Task.PAPER_MMI: try_paper,
}
