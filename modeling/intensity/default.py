"""The default method: a seismic prior, updated by the posts that are attributed to each quake."""

import gzip
import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from modeling.cards import read_card, write_card
from modeling.errors import TooLittleDataError
from modeling.intensity import training
from modeling.intensity.evidence import BASELINE, WINDOW, gather
from modeling.intensity.explanation import explain
from modeling.intensity.prior import Prior
from modeling.intensity.seismic import SEQUENCE_TIME, seismic_features
from modeling.intensity.stream import Stream
from modeling.intensity.training import Record
from modeling.intensity.update import Update, signals

CONTEXT = SEQUENCE_TIME


def post_spans(quakes: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"start": quakes["time"] - BASELINE, "end": quakes["time"] + WINDOW})


@dataclass(frozen=True)
class IntensityModel:
    """`records` has one for the "prior" and one for the "update"; `notes` tell what training left as it was."""

    prior: Prior
    update: Update
    records: dict[str, Record]
    notes: list[str]

    def assess(self, quakes: pd.DataFrame, stream: Stream, now: datetime, concurrent: pd.DataFrame) -> pd.DataFrame:
        """`concurrent` has every known quake from `CONTEXT` before these to `CONTEXT` after.

        `posts` counts those in the window that are attributed to the quake.
        """
        features = seismic_features(quakes, concurrent)
        prior = self.prior.predict(features)
        cdi_seismic = prior.summary(quakes.index)["cdi"]
        evidence = gather(quakes, stream, now, concurrent)
        heard = signals(evidence, cdi_seismic.to_numpy())
        found = self.update.apply(prior, heard).summary(quakes.index)
        found["basis"] = np.where(evidence["heard"], "seismic+posts", "seismic")
        found["posts"] = evidence["posts"].round().astype(int)
        found["cdi_seismic"] = cdi_seismic
        found["explanation"] = explain(quakes, features, evidence, found, self.update.rises(heard))
        return found

    def in_sample(self, ids: Iterable[str]) -> np.ndarray:
        return np.array([any(code in record.ids for record in self.records.values()) for code in ids], dtype=bool)

    def save(self, folder: Path, **details: Any) -> None:
        write_card(
            folder,
            task="intensity",
            method="default",
            weights=self.update.weights,
            training_quakes={part: len(record.ids) for part, record in self.records.items()},
            metrics={part: record.metrics for part, record in self.records.items()},
            notes=self.notes,
            **details,
        )
        self.prior.save(folder)
        ids = json.dumps({part: sorted(record.ids) for part, record in self.records.items()})
        (folder / "trained_on.json.gz").write_bytes(gzip.compress(ids.encode(), mtime=0))

    @classmethod
    def load(cls, folder: Path) -> Self:
        card = read_card(folder, "intensity")
        ids = json.loads(gzip.decompress((folder / "trained_on.json.gz").read_bytes()))
        records = {part: Record(frozenset(codes), card["metrics"][part]) for part, codes in ids.items()}
        return cls(Prior.load(folder), Update(card["weights"]), records, card["notes"])


def train(quakes: pd.DataFrame, stream: Stream, base: IntensityModel | None = None) -> IntensityModel:
    """Learn from the quakes and the posts in their `post_spans`. A part that they cannot better stays the `base`'s."""
    if quakes.empty:
        raise TooLittleDataError("There are no quakes to learn from.")
    features = seismic_features(quakes, quakes)
    evidence = training.paired_evidence(quakes, stream)
    old_prior = (base.prior, base.records["prior"]) if base else None
    old_update = (base.update, base.records["update"]) if base else None
    notes = []

    try:
        prior, prior_record, trial = training.fit_prior(quakes, features, evidence.index, old_prior)
    except TooLittleDataError as reason:
        if not old_prior:
            raise
        prior, prior_record = old_prior
        trial = prior
        notes.append(f"The seismic prior is unchanged: {reason}.")

    try:
        # The update learns the errors that the prior makes on quakes that it has not seen.
        update, update_record = training.fit_update(training.pair(quakes, evidence, trial, features), old_update)
    except TooLittleDataError as reason:
        update, update_record = old_update or (Update(), Record(frozenset(), {}))
        notes.append(f"The update from posts is {'unchanged' if base else 'off'}: {reason}.")

    if base and prior is base.prior and update is base.update:
        raise TooLittleDataError(" ".join(["No new model was made.", *notes]))
    return IntensityModel(prior, update, {"prior": prior_record, "update": update_record}, notes)
