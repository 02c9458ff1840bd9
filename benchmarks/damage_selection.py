"""The default damage classifier's figures when its constants are chosen without the test event.

    OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python -m benchmarks.damage_selection CORPORA

CORPORA holds cresci/, crisislex-t26/ and ecuador/. The heads are not calibrated, which changes only which posts the
encoder revisits; the "shipped" rows show how little that matters.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.model_selection import KFold

from modeling.damage import SHIPPED, default, head
from modeling.damage.evaluation.protocol import FOLDS, TABLES, paper_corpus
from modeling.damage.fitting import Settings, fit
from modeling.damage.labels import DAMAGE, LABELS
from modeling.damage.pretrained import Pretrained
from modeling.text.cues import reports_harm
from quakeapp.connectors.corpora import read_corpus

FILES = ("cresci/*.csv", "crisislex-t26/*_earthquake-*.csv", "ecuador/*.csv")
INNER_FOLDS = 3


class Weights(NamedTuple):
    network: float
    word_lists: float
    ngram_freedom: float


# The likenesses between which trust in the head rises to 1, and the trust below them.
Ramp = tuple[float, float, float]
# The first of each is neutral. No shipped combination is among them.
GRID = [Weights(*each) for each in product((1, 0.5), (0, 1, 3), (1, 10))]
RAMPS: list[Ramp] = [(0, 1, 1), (0, 1, 0), (0.5, 1, 0), (0.75, 1, 0)]
SHIPPED_RAMP = (head.FOREIGN, head.FAMILIAR, head.FOREIGN_TRUST)


class Trials:
    """Fits and scores both tiers. Weights of None stand for the shipped constants."""

    def __init__(self, corpus: pd.DataFrame, pretrained: Pretrained, vectors: np.ndarray) -> None:
        self.corpus, self.labels = corpus, corpus["label"].map(LABELS.index).to_numpy()
        self.paper = paper_corpus(corpus)
        reading = pretrained.fast.read(corpus["text"].tolist())
        self.tiers = [default.fast_evidence(reading), default.encoder_evidence(reading, pretrained, vectors)]
        self.networks = [reading.logits, (reading.logits + pretrained.encoder_logits(vectors.astype(np.float32))) / 2]
        harm = reports_harm(reading.cues)
        harmless = (reading.holds("denied") | reading.is_shout()) & ~harm
        sympathy = reading.holds("sympathy") & ~reading.holds("counted")
        self.word_lists = np.column_stack([harm - 0.5, harmless | sympathy, reading.is_figurative()])

    def across(self, weights: Weights | None, ramps: list[Ramp]) -> Iterator[dict]:
        for event in TABLES:
            own = self.paper["event"] == event
            for row in self._trial(weights, ramps, self.paper[own], self.paper[~own]):
                yield row | {"experiment": "transfer", "train": event}
        italian = self.corpus["event"].isin(self.paper["event"])
        for row in self._trial(weights, ramps, self.corpus[italian], self.corpus[~italian]):
            yield row | {"experiment": "earthquakes"}

    def within(self, weights: Weights | None, ramps: list[Ramp], event: str, folds: int) -> Iterator[dict]:
        own = self.paper[self.paper["event"] == event]
        for seen, unseen in KFold(folds, shuffle=True, random_state=0).split(own):
            for row in self._trial(weights, ramps, own.iloc[seen], own.iloc[unseen]):
                yield row | {"experiment": "within"}

    def _trial(
        self, weights: Weights | None, ramps: list[Ramp], seen: pd.DataFrame, unseen: pd.DataFrame
    ) -> Iterator[dict]:
        settings = Settings(1, weights.ngram_freedom, 0) if weights else Settings()
        train, test, parts = seen.index.to_numpy(), unseen.index.to_numpy(), []
        for tier, network in zip(self.tiers, self.networks, strict=True):
            prior = weights.network * network + weights.word_lists * self.word_lists if weights else tier.prior
            fitted = fit(replace(tier, prior=prior)[train], self.labels[train], seen["event"].factorize()[0], settings)
            posts = tier[test]
            dense = np.hstack([posts.signs, posts.features]) @ fitted.dense_weights
            correction = dense + posts.ngrams @ fitted.ngram_weights + fitted.bias
            parts.append((prior[test], correction, (posts.ngrams @ fitted.centroids).max(axis=1)))
        for ramp in ramps:
            fast, encoder = (
                softmax(prior + np.interp(likeness, ramp[:2], [ramp[2], 1])[:, None] * correction, axis=1)
                for prior, correction, likeness in parts
            )
            final = np.where(default._needs_revisit(fast)[:, None], encoder, fast)
            for (event, lang), rows in unseen.groupby(["event", "lang"]).indices.items():
                truth, row = self.labels[test[rows]], {"choice": (weights, ramp), "test": event, "lang": lang}
                yield row | _scores("final", truth, final[rows]) | _scores("fast", truth, fast[rows])


def _scores(tier: str, truth: np.ndarray, probabilities: np.ndarray) -> dict[str, float]:
    answers = probabilities.argmax(axis=1)
    real, said = truth == DAMAGE, answers == DAMAGE
    f1 = 200 * (real & said).sum() / (real.sum() + said.sum())
    return {f"{tier}_f1": f1, f"{tier}_accuracy": 100 * (truth == answers).mean()}


def choose(rows: pd.DataFrame, event: str, figure: str) -> tuple[Weights, Ramp]:
    """The best on the trials that neither learn from the event nor test on it."""
    others = rows[~rows.filter(["train", "test"]).eq(event).any(axis=1)]
    return others.groupby("choice", sort=False)[figure].mean().idxmax()


def audit(trials: Trials) -> pd.DataFrame:
    across = pd.DataFrame(row for weights in GRID for row in trials.across(weights, RAMPS))
    inner = pd.DataFrame(
        row for weights, event in product(GRID, TABLES) for row in trials.within(weights, RAMPS, event, INNER_FOLDS)
    )
    neutral = GRID[0], RAMPS[0]
    found = [pd.DataFrame(trials.across(None, [SHIPPED_RAMP])).assign(constants="shipped")]
    for _, rows in across.groupby("experiment"):
        for event, own in rows.groupby("test"):
            for name, choice in {"nested": choose(rows, event, "final_f1"), "neutral": neutral}.items():
                found.append(own[own["choice"].isin([choice])].assign(constants=name))
    for event in TABLES:
        choices = {"nested": choose(inner, event, "final_accuracy"), "neutral": neutral}
        for name, (weights, ramp) in (choices | {"shipped": (None, SHIPPED_RAMP)}).items():
            found.append(pd.DataFrame(trials.within(weights, [ramp], event, FOLDS)).assign(constants=name))
    return pd.concat(found)


def report(found: pd.DataFrame) -> None:
    for keys in (["test", "lang", "choice"], []):
        groups = found.astype({"choice": str}).groupby(["experiment", "constants", *keys])
        print(groups.mean(numeric_only=True).round(1).to_string(), end="\n\n")


def read(corpora: Path) -> pd.DataFrame:
    records = (record for pattern in FILES for file in sorted(corpora.glob(pattern)) for record in read_corpus(file))
    rows = [(record.text, record.label, record.event, record.lang) for record in records if record.label]
    return pd.DataFrame(rows, columns=["text", "label", "event", "lang"])


if __name__ == "__main__":
    corpus, pretrained = read(Path(sys.argv[1])), Pretrained.load(SHIPPED)
    report(audit(Trials(corpus, pretrained, pretrained.encode(corpus["text"].tolist()))))
