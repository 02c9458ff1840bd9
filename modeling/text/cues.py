"""Finds the entries of `cues.toml` in a post, and tells harm that is reported from harm that is denied."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from modeling.text.cleaning import fold

LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
HARMS = tuple(LISTS["harm"])
CUES = (*HARMS, *LISTS["topic"], "denied", "counted", "question")
COLUMN = {cue: column for column, cue in enumerate(CUES)}

# "No immediate reports of any major damage" is about the longest reach that a negation has.
NEGATION_REACH = 6
COUNT_REACH = 3
TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[.,;:!?]")
PUNCTUATION = frozenset(".,;:!?")
LIST_JOINTS = frozenset([",", "or", "nor", "o", "ni", "ne"])
MAGNITUDE = re.compile(r"\d[.,]\d\d?")
# What follows a word for harm and denies it. "Crollo: nessun ferito" denies only the injured.
DENIED_AFTER = re.compile(r": (?:none|nessuno|ninguno|0)(?: [.,;!]|$)|(?:was|were|has|have) not (?:been )?reported")

Entry = tuple[str, list[str]]


def _index() -> dict[str, list[Entry]]:
    """Each entry's cue and further words, under its first word."""
    index = defaultdict(list)
    for section in LISTS.values():
        for cue, entries in section.items():
            for entry in filter(str.strip, re.split(r"[,\n]", entries)):
                first, *rest = entry.split()
                index[first].append((cue, rest))
    return dict(index)


INDEX = _index()


def find_cues(texts: Sequence[str]) -> np.ndarray:
    """A row for each text, with 1 in the column of each of `CUES` that it holds."""
    found = np.zeros((len(texts), len(CUES)), dtype=np.float32)
    for row, text in zip(found, texts, strict=True):
        for cue in cues_in(text):
            row[COLUMN[cue]] = 1
    return found


def reports_harm(cues: np.ndarray) -> np.ndarray:
    """Which rows of `find_cues` name some harm without denying it."""
    return cues[:, : len(HARMS)].sum(axis=1) > 0


def cues_in(text: str) -> set[str]:
    tokens = TOKEN.findall(fold(text))
    cues = {"question"} if "?" in text else set()
    negated_until = negation_end = counted_until = phrase_end = denied_at = harmless_until = -1
    for position, token in enumerate(tokens):
        if token in PUNCTUATION:
            # A denial runs on through a list: "no deaths, injuries or damage".
            is_list = token == "," and not LIST_JOINTS.isdisjoint(tokens[position + 2 : position + 3])
            negated_until = position + 1 if is_list and denied_at == position - 1 else -1
            counted_until = -1
        elif token == "0":
            negated_until = position + 1
        elif token[0].isdigit():
            counted_until = position + COUNT_REACH
            # "No tsunami at least 20 dead".
            negated_until = negated_until if MAGNITUDE.fullmatch(token) else -1
        elif entries := _entries_at(token):
            for cue, length in _longest(entries, tokens, position):
                if cue == "negation":
                    # The "no" of "no power" denies nothing.
                    if position >= phrase_end:
                        negated_until, negation_end = position + NEGATION_REACH, position + length
                elif cue == "contrast":
                    negated_until = -1
                elif cue == "subject":
                    negated_until = -1 if position > negation_end else negated_until
                elif cue == "harmless":
                    harmless_until = position + length
                elif position < harmless_until:
                    continue
                elif cue in HARMS and position <= negated_until:
                    cues.add("denied")
                    denied_at = position
                    negated_until = max(negated_until, position + 3)
                elif cue in HARMS and DENIED_AFTER.match(" ".join(tokens[position + length : position + length + 4])):
                    cues.add("denied")
                else:
                    cues.add(cue)
                    if cue in HARMS and position <= counted_until:
                        cues.add("counted")
                phrase_end = max(phrase_end, position + length)
    return cues


@lru_cache(maxsize=100_000)
def _entries_at(word: str) -> list[Entry]:
    keys = [word, *(f"{word[:end]}*" for end in range(1, len(word) + 1))]
    return [entry for key in keys for entry in INDEX.get(key, ())]


def _longest(entries: list[Entry], tokens: list[str], position: int) -> list[tuple[str, int]]:
    matches = [
        (cue, len(rest) + 1)
        for cue, rest in entries
        if not rest or _continues(rest, tokens[position + 1 : position + 1 + len(rest)])
    ]
    longest = max((length for _, length in matches), default=0)
    return [match for match in matches if match[1] == longest]


def _continues(patterns: list[str], words: list[str]) -> bool:
    return len(words) == len(patterns) and all(
        word.startswith(pattern[:-1]) if pattern.endswith("*") else word == pattern
        for pattern, word in zip(patterns, words, strict=True)
    )
