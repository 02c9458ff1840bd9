"""Trains the damage classifier, for the command and the admin alike."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from annotation.snapshots import read_snapshot, take_snapshot
from modeling.cards import read_card
from modeling.damage import SHIPPED
from modeling.damage.evaluation.left_out import among, seen_events
from modeling.damage.paper.config import Config, read_config
from modeling.damage.pretrained import Pretrained
from modeling.damage.training import check_size, train_default
from modeling.text.cleaning import fingerprint
from quakeapp.training.damage_corpus import stored_posts
from quakeapp.training.damage_encoding import storing_encoder
from quakeapp.training.progress import stage
from quakeapp.training.provenance import provenance

if TYPE_CHECKING:
    from modeling.damage import Classifier

# The fingerprints of the texts that a model learnt from.
TRAINED_ON = "trained_on.npy"
POSTS_PER_REPORT = 500


def retrain(
    folder: Path, method: str, campaigns: Collection[int] = (), features: str = "Global", lexicons: bool = True
) -> None:
    """From the choices of the admin's form."""
    stage(5, "Taking a snapshot of the labels")
    snapshot = take_snapshot(campaigns)
    corpus, _ = read_snapshot(snapshot)
    if method == "paper":
        background = stored_posts() if lexicons else pd.DataFrame()
        classifier = by_the_paper(corpus, background, replace(read_config(), model=features))
    else:
        classifier = by_default(corpus, Pretrained.load(SHIPPED))
    save(classifier, corpus, folder, snapshot=snapshot.digest)


def by_default(corpus: pd.DataFrame, pretrained: Pretrained) -> "Classifier":
    def encode(texts: Sequence[str]) -> np.ndarray:
        vectors = []
        for start in range(0, len(texts), POSTS_PER_REPORT):
            stage(10 + 55 * start // len(texts), f"Reading the posts: {start:,} of {len(texts):,}")
            vectors.append(storing_encoder(pretrained)(texts[start : start + POSTS_PER_REPORT]))
        stage(65, "Learning from the labels")
        return np.vstack(vectors)

    return train_default(corpus, pretrained, encode)


def by_the_paper(corpus: pd.DataFrame, background: pd.DataFrame, config: Config) -> "Classifier":
    from modeling.damage.paper.classifier import train_paper  # It imports spaCy, which takes seconds.

    check_size(corpus)
    stage(15, f"Parsing {len(corpus) + len(background):,} posts, building the lexicons and learning from the labels")
    return train_paper(corpus, background, config)


def save(classifier: "Classifier", corpus: pd.DataFrame, folder: Path, snapshot: str = "", **details: Any) -> None:
    """Without a `snapshot` of the stored corpus, a digest of the texts and labels stands for one."""
    marks = corpus["text"].map(fingerprint).to_numpy(np.int64)
    snapshot = snapshot or hashlib.sha256(marks.tobytes() + " ".join(corpus["label"]).encode()).hexdigest()
    classifier.details |= provenance(snapshot) | details
    classifier.save(folder)
    np.save(folder / TRAINED_ON, np.unique(marks), allow_pickle=False)


def has_seen(folder: Path, posts: pd.DataFrame) -> pd.Series:
    """Which posts, by `event` and `fingerprint`, a model may have learnt from.

    Where there is no list of texts, as for the pre-trained parts, an event counts as seen in full.
    """
    card = read_card(folder, "damage")
    if (folder / TRAINED_ON).exists():
        marks, events = np.load(folder / TRAINED_ON), card.get("pretrained", {}).get("events", [])
    else:
        marks, events = [], seen_events(card)
    return posts["fingerprint"].isin(marks) | posts["event"].isin(among(set(posts["event"]), events))
