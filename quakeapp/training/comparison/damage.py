"""The damage classifiers are tested on the posts that the campaigns set aside for evaluation."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import modeling.damage
from annotation.models import Item, Label
from modeling.damage.evaluation.metrics import measure
from modeling.damage.labels import DAMAGE, LABELS, PROBABILITIES
from quakeapp.registry.models import ModelVersion
from quakeapp.training.classifier import has_seen
from quakeapp.training.comparison.measures import Scorer, decide, interval, paired
from quakeapp.training.damage_encoding import storing_encoder
from quakeapp.training.models import Comparison, Verdict

FEWEST_POSTS, FEWEST_OF_A_KIND = 30, 5
# The latest this many make the interval about two points wide, and keep the test to a minute or two.
MOST_POSTS = 5000
# Cohen's kappa that a model must surely exceed: 0 is guessing, and 1 is perfect.
LEAST_SKILL = 0.1
CALIBRATION_BINS, MISTAKES = 5, 15
COLUMNS = ["fingerprint", "text", "label", "event", "lang"]


def held_out(*versions: ModelVersion | None) -> pd.DataFrame:
    """The labelled evaluation posts of every campaign, each text once, less any that these models have seen."""
    latest = Item.objects.filter(fingerprint__in=Item.objects.set_aside()).corpus().values_list("pk", *COLUMNS)
    posts = pd.DataFrame(latest, columns=["pk", *COLUMNS]).set_index("pk").sort_index()
    for version in filter(None, versions):
        # A text that was seen under one event is no test under another.
        seen = posts["fingerprint"][has_seen(version.folder(), posts)]
        posts = posts[~posts["fingerprint"].isin(seen)]
    return posts.drop_duplicates("fingerprint", keep="last").tail(MOST_POSTS)


def shortage(posts: pd.DataFrame) -> str:
    """Why these posts are too few to judge by, if they are."""
    damage = int((posts["label"] == Label.DAMAGE).sum())
    if len(posts) >= FEWEST_POSTS and min(damage, len(posts) - damage) >= FEWEST_OF_A_KIND:
        return ""
    return (
        f"A test takes {FEWEST_POSTS} evaluation posts that neither model has learnt from, {FEWEST_OF_A_KIND} of them "
        f"about damage and {FEWEST_OF_A_KIND} not; there are {len(posts):,}, of which {damage:,} about damage."
    )


def judge(candidate: ModelVersion, incumbent: ModelVersion | None) -> Comparison:
    common = held_out(candidate, incumbent)
    # If they have too little in common, the candidate can still be described on what it alone has not seen.
    posts = held_out(candidate) if shortage(common) else common
    if shortage(posts):
        return Comparison(verdict=Verdict.UNTESTED, reason=shortage(common))

    truth, chances = posts["label"].map(LABELS.index).to_numpy(), probabilities(candidate, posts)
    answers = chances.argmax(axis=1)
    if shortage(common):
        comparison = Comparison(verdict=Verdict.UNTESTED, reason=shortage(common))
    else:
        commonest = np.full(len(truth), np.bincount(truth).argmax())
        theirs = probabilities(incumbent, posts).argmax(axis=1) if incumbent else commonest
        measures = [
            paired(name, scorer(score, truth, answers), scorer(score, truth, theirs), len(truth))
            for name, score in SCORES.items()
        ]
        comparison = decide(measures, len(truth), "posts")
    # Where the evaluation labels are noise too, a model fitted to noise can outscore a sound one.
    if interval(scorer(kappa, truth, answers), len(truth))[0] < LEAST_SKILL:
        comparison.verdict = Verdict.WORSE
        comparison.reason = f"On {len(truth):,} held-out posts it cannot be told from guessing: check the labels."
    comparison.report = report(posts, truth, chances)
    return comparison


def probabilities(version: ModelVersion, posts: pd.DataFrame) -> np.ndarray:
    model = modeling.damage.load(version.folder())
    scores = model.final_scores(posts["text"].tolist(), posts["lang"].tolist(), storing_encoder(model.pretrained))
    return scores[list(PROBABILITIES)].to_numpy(float)


def confusion(truth: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """A row for each true class. Far quicker than scikit-learn's, which matters over thousands of resamples."""
    return np.bincount(truth * len(LABELS) + answers, minlength=len(LABELS) ** 2).reshape(len(LABELS), -1)


def scorer(score: Callable[[np.ndarray], float], truth: np.ndarray, answers: np.ndarray) -> Scorer:
    return lambda rows: score(confusion(truth[rows], answers[rows]))


def f1(counts: np.ndarray) -> np.ndarray:
    return 200 * counts.diagonal() / (counts.sum(axis=0) + counts.sum(axis=1)).clip(min=1)


def kappa(counts: np.ndarray) -> float:
    by_chance = counts.sum(axis=0) @ counts.sum(axis=1) / counts.sum()
    return (counts.trace() - by_chance) / max(counts.sum() - by_chance, 1)


SCORES: dict[str, Callable[[np.ndarray], float]] = {
    "Overall score (mean F1 of the classes)": lambda counts: f1(counts)[counts.any(axis=1)].mean(),
    "Finding damage (F1)": lambda counts: f1(counts)[DAMAGE],
    "Accuracy": lambda counts: 100 * counts.trace() / counts.sum(),
}


def report(posts: pd.DataFrame, truth: np.ndarray, chances: np.ndarray) -> dict[str, Any]:
    answers = chances.argmax(axis=1)
    rows = pd.DataFrame({"item": posts.index, "truth": truth, "answer": answers, "sure": 100 * chances.max(axis=1)})
    damage = pd.DataFrame({"said": 100 * chances[:, DAMAGE], "found": 100 * (truth == DAMAGE)})
    bins = damage.groupby((chances[:, DAMAGE] * CALIBRATION_BINS).astype(int).clip(max=CALIBRATION_BINS - 1))
    return {
        "posts": len(posts),
        "scores": measure(posts["label"], chances),
        "confusion": confusion(truth, answers).tolist(),
        "calibration": bins.mean().assign(posts=bins.size()).to_dict("records"),
        "mistakes": rows[truth != answers].nlargest(MISTAKES, "sure").to_dict("records"),
    }
