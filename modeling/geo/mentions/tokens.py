"""A post's words as they were written, with hashtags taken apart."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from modeling.text.cleaning import LINK, MENTION, fold

# Accents may arrive as characters of their own.
WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*")
SENTENCE_START = re.compile(r"[.!?:|\n\"“¡¿]| [-–—] ")
# What hashtags in one case run together with a name.
TAG_WORDS = "earthquake|quake|terremoto|sismo|sisma|temblor|seisme|alluvione|floods?|tsunami|strong|relief"
TAG_PARTS = re.compile(rf"(?i)^(?:pray(?:ers|ing)?(?:for|4)|fuerza|forza|sos(?=...))|{TAG_WORDS}|\d+")
LONGEST_INITIALS = 4
LONGEST_POST = 2000  # characters; the rest is not read


class Case(Enum):
    """What a word's spelling says of its being a name."""

    CAPITALISED = auto()
    INITIALS = auto()
    # It starts a sentence or stands in a headline, or its script has no capitals.
    UNTELLING = auto()
    LOWER = auto()
    HASHTAG = auto()


class Token(NamedTuple):
    """`gap` is what stands between it and the word before."""

    folded: str
    start: int
    end: int
    gap: str
    case: Case


def tokenise(text: str) -> list[Token]:
    text = MENTION.sub(_blank, LINK.sub(_blank, text[:LONGEST_POST]))
    words = list(WORD.finditer(text))
    headline = sum(word[0][0].islower() for word in words) < len(words) / 4 and len(words) > 3
    tokens: list[Token] = []
    end = 0
    for word in words:
        written, gap = word[0], text[end : word.start()]
        start, end = word.span()
        if gap.endswith("#") or (gap == "_" and tokens and tokens[-1].case is Case.HASHTAG):
            for first, last in _parts(written):
                tokens.append(Token(_fold(written[first:last]), start + first, start + last, gap, Case.HASHTAG))
                gap = ""
        else:
            tokens.append(Token(_fold(written), start, end, gap, _case(written, gap if tokens else "\n", headline)))
    return tokens


_fold = lru_cache(maxsize=100_000)(fold)


def _case(written: str, gap: str, headline: bool) -> Case:
    if written[0].islower():
        return Case.LOWER
    if headline or not written[0].isupper():
        return Case.UNTELLING
    if written.isupper():
        return Case.INITIALS if len(written) <= LONGEST_INITIALS else Case.UNTELLING
    return Case.UNTELLING if SENTENCE_START.search(gap) else Case.CAPITALISED


def _blank(match: re.Match[str]) -> str:
    return "|" * len(match[0])


def _parts(tag: str) -> Iterator[tuple[int, int]]:
    cuts = {0, len(tag)}
    cuts.update(edge for part in TAG_PARTS.finditer(tag) for edge in part.span())
    cuts.update(at for at in range(1, len(tag)) if tag[at].isupper() and tag[at - 1].islower())
    return pairwise(sorted(cuts))
