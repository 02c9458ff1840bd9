"""Finds the places that a post names, by weighing how likely each name is against how it is written."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from modeling.geo.mentions.atlas import Atlas, LocalPlace, Meaning, Point
from modeling.geo.mentions.places import Kind, district_of
from modeling.geo.mentions.roles import names_district, names_epicentre
from modeling.geo.mentions.tokens import Case, Token, tokenise
from modeling.geo.mentions.unlisted import unlisted

LONGEST_NAME = 5  # words
LONGEST_POST = 2000  # characters; the rest is not read
WITHIN_NAME = re.compile(r"\.? ?|[-'’_]|['’] ")
LOCATIVES = frozenset(["in", "near", "at", "from", "en", "desde", "a", "ad", "da", "tra", "fra", "em"])
ARTICLES = frozenset(["the", "la", "el", "il", "una", "un"])

# Evidence, on the scale of a place's prominence.
BELIEVED = 5.4
BY_CASE = {Case.CAPITALISED: 0.0, Case.HASHTAG: 0.0, Case.UNTELLING: -0.3, Case.LOWER: -1.0}
BY_WORDINESS = {Case.CAPITALISED: -1.0, Case.HASHTAG: -1.0, Case.UNTELLING: -2.5, Case.LOWER: -3.5}
AFTER_LOCATIVE, SEVERAL_WORDS = 1.5, 0.7
AFTER_NAME, BEFORE_NAME = -1.5, -1.2
SHORT_WORD, AFTER_ARTICLE = -1.8, -1.5

# A town is placed within the first distance. Cities, where a great quake is felt from afar, reach towards the second.
REACH_KM, FURTHEST_KM, CITY = 300, 1000, 50_000


class Mention(NamedTuple):
    """A place and the `text` that names it. `is_epicentre` if the post only says that the quake was there."""

    text: str
    key: str
    name: str
    kind: Kind
    lat: float
    lon: float
    radius_km: float
    population: int
    is_epicentre: bool


class Phrase(NamedTuple):
    """The tokens from `first` up to, but without, `stop`."""

    first: int
    stop: int
    meaning: Meaning


class Finder:
    """Reads posts as being about the surroundings of `centres`, such as an epicentre."""

    def __init__(self, centres: Sequence[Point], local_places: Sequence[LocalPlace] = ()) -> None:
        self._atlas = Atlas(centres, local_places)

    def mentions(self, text: str) -> list[Mention]:
        """Each place within reach that the post names, once."""
        tokens = tokenise(text[:LONGEST_POST])
        found: dict[str, Mention] = {}
        epicentre_stop = None
        for first, stop, meaning in self.phrases(tokens):
            is_epicentre = names_epicentre(tokens, first, epicentre_stop)
            epicentre_stop = stop if is_epicentre else None
            place = meaning.place
            if meaning.km > min(FURTHEST_KM, REACH_KM * max(1, place.population / CITY) ** 0.25):
                continue
            if place.kind == Kind.TOWN and names_district(tokens, first, stop):
                place = district_of(place)
            if place.key not in found or not is_epicentre:
                found[place.key] = Mention(text[tokens[first].start : tokens[stop - 1].end], *place, is_epicentre)
        return list(found.values())

    def names(self, text: str) -> list[str]:
        """The distinct place names in the post, near, far or in no gazetteer, as they are written."""
        tokens = tokenise(text[:LONGEST_POST])
        found: dict[str, str] = {}
        known = [(first, stop) for first, stop, _ in self.phrases(tokens)]
        for first, stop in sorted([*known, *unlisted(tokens, known)]):
            name = "".join(token.folded for token in tokens[first:stop])
            found.setdefault(name, text[tokens[first].start : tokens[stop - 1].end])
        return list(found.values())

    def phrases(self, tokens: list[Token]) -> Iterator[Phrase]:
        """From left to right, the longest phrase at each word that is believed to be a place."""
        first = 0
        while first < len(tokens):
            believed = (phrase for phrase in self._known(tokens, first) if _evidence(tokens, phrase) >= BELIEVED)
            if phrase := next(believed, None):
                yield phrase
            first = phrase.stop if phrase else first + 1

    def _known(self, tokens: list[Token], first: int) -> list[Phrase]:
        """The phrases from a word on that some place is called, longest first."""
        phrases, name = [], ""
        head = tokens[first]
        longest = LONGEST_NAME if head.case is not Case.LOWER or self._atlas.may_begin_name(head.folded) else 1
        for stop, token in enumerate(tokens[first : first + longest], first + 1):
            if name and not WITHIN_NAME.fullmatch(token.gap):
                break
            name = f"{name} {token.folded}" if name else token.folded
            if meaning := self._atlas.meaning(name):
                phrases.append(Phrase(first, stop, meaning))
        return phrases[::-1]


def _evidence(tokens: list[Token], phrase: Phrase) -> float:
    first, stop, meaning = phrase
    head = tokens[first]
    before = tokens[first - 1] if first and head.gap in (" ", " #") else None
    after = tokens[stop] if stop < len(tokens) and tokens[stop].gap == " " else None
    case = Case.LOWER if tokens[stop - 1].case is Case.LOWER else head.case
    evidence = meaning.prominence + BY_CASE[case] + BY_WORDINESS[case] * meaning.wordiness
    if stop - first > 1:
        evidence += SEVERAL_WORDS
    elif len(head.folded) <= 3:
        evidence += SHORT_WORD
    if before and before.folded in LOCATIVES:
        return evidence + AFTER_LOCATIVE
    if before and before.folded in ARTICLES:
        evidence += AFTER_ARTICLE * min(meaning.wordiness, 1)
    # Capitalised words side by side are more often a person or a firm.
    if case is Case.CAPITALISED:
        evidence += AFTER_NAME if before and before.case is Case.CAPITALISED else 0
        evidence += BEFORE_NAME if after and after.case is Case.CAPITALISED else 0
    return evidence
