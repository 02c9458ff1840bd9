"""The posts around a quake as plain arrays, each weighed by how far it is an independent voice."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from modeling.geo.distance import unit_vectors
from modeling.intensity.listening import microseconds


class Voices(NamedTuple):
    """In order of time. `post`, `source`, `account` and `text` are numbered from 0, with -1 for unknown."""

    time: np.ndarray
    post: np.ndarray
    source: np.ndarray
    account: np.ndarray
    text: np.ndarray
    lang: pd.Categorical
    country: pd.Categorical
    point: np.ndarray
    weight: np.ndarray
    eyewitness: np.ndarray
    damage: np.ndarray

    @classmethod
    def of(cls, posts: pd.DataFrame, sources: pd.Index) -> Self:
        def chance(name: str) -> np.ndarray:
            return posts[name].astype(float).fillna(0).to_numpy()

        # The point given for a profile that names only a country or a state says little about its author.
        at_home = posts["lat"].isna() & posts["home_town"].notna()
        lat, lon = (posts[name].astype(float).mask(at_home, posts[f"home_{name}"]) for name in ("lat", "lon"))
        # A bare "woke me up!" says too little to be classed as relevant, yet it is the best evidence there is.
        relevance = np.maximum(1 - chance("p_not_relevant"), chance("p_eyewitness"))
        return cls(
            time=microseconds(posts["time"]),
            post=posts["post"].factorize()[0],
            source=sources.get_indexer(posts["source"]),
            account=posts["account"].factorize()[0],
            text=np.where(posts["has_text"], posts["fingerprint"].factorize()[0], -1),
            lang=_labels(posts["lang"]),
            country=_labels(posts["home_country"]),
            point=unit_vectors(lat.astype(float), lon.astype(float)),
            weight=(1 - chance("is_repost")) * (1 - chance("p_bulletin")) * relevance,
            eyewitness=chance("p_eyewitness"),
            damage=chance("p_damage"),
        )

    def select(self, rows: slice | np.ndarray) -> Self:
        columns: Iterator[Any] = (column[rows] for column in self)
        return type(self)(*columns)

    def between(self, start: int, end: int) -> Self:
        """The posts after `start`, up to and including `end`."""
        return self.select(slice(*self.time.searchsorted([start, end], side="right")))

    def are_first(self, groups: np.ndarray) -> np.ndarray:
        """Which are both their account's first post in their group and the first there with their text."""
        first = np.ones(len(groups), dtype=bool)
        for label in (self.account, self.text):
            repeated = pd.Index(label * (groups.max(initial=0) + 1) + groups).duplicated()
            first &= ~repeated | (label < 0)
        return first


def _labels(column: pd.Series) -> pd.Categorical:
    labels = pd.Categorical(column)
    return labels.remove_categories("") if "" in labels.categories else labels
