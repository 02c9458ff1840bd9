"""Trains the default classifier's two heads on a corpus, on top of the pre-trained parts."""

from dataclasses import asdict

import pandas as pd

from modeling.cards import Card
from modeling.damage.default import DefaultClassifier, Encode, encoder_evidence, fast_evidence
from modeling.damage.fitting import Settings, fit_calibrated
from modeling.damage.labels import LABELS
from modeling.damage.pretrained import Pretrained
from modeling.errors import TooLittleDataError
from modeling.text.cleaning import fingerprint

MIN_TEXTS = 20
MIN_PER_CLASS = 3


def train_default(
    corpus: pd.DataFrame, pretrained: Pretrained, encode: Encode | None = None, settings: Settings | None = None
) -> DefaultClassifier:
    """`corpus` has `text`, `label` and `event`."""
    check_size(corpus)
    settings = settings or Settings()
    texts = corpus["text"].tolist()
    reading = pretrained.fast.read(texts)
    vectors = (encode or pretrained.encode)(texts)
    labels = corpus["label"].map(LABELS.index).to_numpy()
    events, _ = pd.factorize(corpus["event"])
    copies = corpus["text"].map(fingerprint).to_numpy()
    fast, encoder = (
        fit_calibrated(evidence, labels, events, copies, settings)
        for evidence in (fast_evidence(reading), encoder_evidence(reading, pretrained, vectors))
    )
    return DefaultClassifier(pretrained, fast, encoder, summarise(corpus) | {"settings": asdict(settings)})


def check_size(corpus: pd.DataFrame) -> None:
    distinct = corpus[~corpus["text"].map(fingerprint).duplicated()]
    counts = distinct["label"].value_counts()
    if len(distinct) < MIN_TEXTS or (counts >= MIN_PER_CLASS).sum() < 2:
        found = ", ".join(f"{counts.get(label, 0)} {label}" for label in LABELS)
        raise TooLittleDataError(
            f"Training needs {MIN_TEXTS} different labelled posts, with {MIN_PER_CLASS} in each of two classes, "
            f"and the corpus has {found}."
        )


def summarise(corpus: pd.DataFrame) -> Card:
    """What a model's card says of its corpus."""
    return {"events": sorted(set(corpus["event"]) - {""}), "posts": corpus["label"].value_counts().to_dict()}
