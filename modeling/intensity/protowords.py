"""Proto-words: the words most typical of posts about strong and about moderate quakes (equations 7-11)."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from modeling.cards import read_card, write_card
from modeling.errors import TooLittleDataError
from modeling.intensity import windows
from modeling.intensity.listening import microseconds
from modeling.intensity.stream import Stream

STRONG_WORDS, MODERATE_WORDS = 10, 5


@dataclass(frozen=True)
class Rules:
    strong_cdi: float = 6
    moderate_cdi: float = 4
    # Without this, every word used once would have a perfect score.
    least_accounts: int = 5


@dataclass(frozen=True)
class ProtoWords:
    """Best first. A list is shorter than its features where the posts offer too few words."""

    group: str
    strong: list[str]
    moderate: list[str]
    seeds: dict[str, int] = field(default_factory=dict)
    trained_on: list[str] = field(default_factory=list)

    @classmethod
    def load(cls, folder: Path) -> Self:
        card = read_card(folder, "protowords")
        return cls(card["group"], card["strong"], card["moderate"], card["seeds"], card.get("trained_on", []))

    def save(self, folder: Path, **details: Any) -> None:
        write_card(folder, task="protowords", method="paper", **vars(self), **details)


def learn(seeds: pd.DataFrame, stream: Stream, group: str, rules: Rules) -> ProtoWords:
    """Learn from the posts of one group's covered quakes, classed by their `cdi`."""
    strong, light = seeds["cdi"] >= rules.strong_cdi, seeds["cdi"] < rules.moderate_cdi
    classes = {"strong": seeds[strong], "moderate": seeds[~strong & ~light], "light": seeds[light]}
    posts = {name: _posts_of(quakes, stream.posts, group) for name, quakes in classes.items()}
    if sum(not frame.empty for frame in posts.values()) < 2:
        raise TooLittleDataError(
            f"Proto-words for {group} need posts about two of strong, moderate and light quakes, to contrast them."
        )

    frequencies = pd.DataFrame({name: _frequencies(frame) for name, frame in posts.items()}).fillna(0)
    scores = frequencies.div(frequencies.sum(axis=1), axis=0)
    chosen: dict[str, list[str]] = {}
    for name, wanted in (("strong", STRONG_WORDS), ("moderate", MODERATE_WORDS)):
        candidates = sorted(_widely_used(posts[name], rules.least_accounts).difference(*chosen.values()))
        # Many words score exactly 1. Those used after more quakes then come first, as less likely to be one place's.
        spread = _quakes_using(classes[name], posts[name])
        ranking = pd.DataFrame({"score": scores[name], "spread": spread, "frequency": frequencies[name]})
        ranking = ranking.loc[candidates].sort_values(list(ranking), ascending=False)
        chosen[name] = ranking.index[:wanted].tolist()
    if not any(chosen.values()):
        raise TooLittleDataError(
            f"No word was used by {rules.least_accounts} accounts after a strong or moderate quake in {group}."
        )
    counts = {name: len(quakes) for name, quakes in classes.items()}
    return ProtoWords(group, **chosen, seeds=counts, trained_on=seeds.index.tolist())


def _posts_of(quakes: pd.DataFrame, posts: pd.DataFrame, group: str) -> pd.DataFrame:
    """The posts with text in any of the quakes' windows, each once."""
    inside = np.zeros(len(posts), dtype=bool)
    for window in _slices(quakes, posts):
        inside[window] = True
    found = posts.loc[inside, ["post", "time", "account", "fingerprint", "lang", "has_text", "words"]]
    return found[windows.counts_for(found, group) & found["has_text"]].drop_duplicates("post")


def _slices(quakes: pd.DataFrame, posts: pd.DataFrame) -> list[slice]:
    edges = microseconds(posts["time"]).searchsorted(np.column_stack(windows.bounds(quakes)), "right")
    return [slice(first, last) for first, last in edges]


def _quakes_using(quakes: pd.DataFrame, posts: pd.DataFrame) -> pd.Series:
    words = posts["words"].to_numpy()
    vocabularies = (set(chain.from_iterable(words[window])) for window in _slices(quakes, posts))
    return pd.Series(Counter(chain.from_iterable(vocabularies)), dtype=float)


def _frequencies(posts: pd.DataFrame) -> pd.Series:
    """The share of the posts that contain each word."""
    return pd.Series(Counter(chain.from_iterable(map(set, posts["words"]))), dtype=float) / len(posts)


def _widely_used(posts: pd.DataFrame, least_accounts: int) -> set[str]:
    users: defaultdict[str, set[int]] = defaultdict(set)
    # Where an archive has no authors, each distinct text stands for one.
    for author, words in zip(posts["account"].fillna(posts["fingerprint"]).tolist(), posts["words"], strict=True):
        for word in words:
            if len(users[word]) < least_accounts:
                users[word].add(author)
    # Numbers and stray letters are the magnitudes, times and units of one quake's bulletins.
    proper = (word for word in users if word.isalpha() and len(word) > 1)
    return {word for word in proper if len(users[word]) == least_accounts}
