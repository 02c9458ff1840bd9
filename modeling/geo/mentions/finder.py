"""Finds the places that a post names, by weighing how likely each name is against how it is written."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from modeling.geo.mentions.atlas import Atlas, LocalPlace, Meaning, Point
from modeling.geo.mentions.places import Kind, Place, district_of
from modeling.geo.mentions.roles import is_qualified, names_district, names_epicentre
from modeling.geo.mentions.tokens import Case, Token, tokenise
from modeling.geo.mentions.unlisted import habitual_names, unlisted

LONGEST_NAME = 5  # words
WITHIN_NAME = re.compile(r"\.? ?|[-'’_]|['’] ")
LOCATIVES = frozenset(["in", "near", "at", "from", "en", "desde", "a", "ad", "da", "tra", "fra", "em"])
ARTICLES = frozenset(["the", "la", "el", "il", "una", "un"])

# Evidence, on the scale of a place's prominence.
BELIEVED = 5.4
BY_CASE = {Case.CAPITALISED: 0.0, Case.INITIALS: 0.0, Case.HASHTAG: 0.0, Case.UNTELLING: -0.3, Case.LOWER: -1.0}
BY_WORDINESS = {Case.CAPITALISED: -1.0, Case.INITIALS: -1.0, Case.HASHTAG: -1.0, Case.UNTELLING: -2.5, Case.LOWER: -3.5}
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
    """The tokens from `first` up to, but without, `stop`. There is no `meaning` if the gazetteer lacks the place."""

    first: int
    stop: int
    meaning: Meaning | None


class Finder:
    """Reads posts as being about the surroundings of `centres`, such as an epicentre.

    A `sample` of the posts teaches it the names that they use and no gazetteer has.
    """

    def __init__(
        self, centres: Sequence[Point], local_places: Sequence[LocalPlace] = (), sample: Sequence[str] = ()
    ) -> None:
        self._atlas = Atlas(centres, local_places)
        self._habitual = habitual_names((tokens, self._spans(tokens)) for tokens in map(tokenise, sample))

    def mentions(self, text: str) -> list[Mention]:
        """Each place within reach that the post names, once."""
        tokens = tokenise(text)
        found: dict[str, Mention] = {}
        epicentre_stop, town_stop = None, None
        for first, stop, meaning in self.phrases(tokens):
            is_epicentre = names_epicentre(tokens, first, epicentre_stop)
            epicentre_stop = stop if is_epicentre else None
            in_brackets = first == town_stop and "(" in tokens[first].gap
            town_stop = stop if not meaning or meaning.place.kind == Kind.TOWN else None
            if not meaning or meaning.km > _reach_km(meaning.place):
                continue
            place = meaning.place
            # As in "Hamlet (Seat)", the way to write an address in Italy and Spain.
            if place.kind == Kind.TOWN and (in_brackets or names_district(tokens, first, stop)):
                place = district_of(place)
            if place.key not in found or not is_epicentre:
                found[place.key] = Mention(text[tokens[first].start : tokens[stop - 1].end], *place, is_epicentre)
        return list(found.values())

    def names(self, text: str) -> list[str]:
        """The distinct place names in the post, near, far or in no gazetteer, as they are written."""
        tokens = tokenise(text)
        found: dict[str, str] = {}
        known = self._spans(tokens)
        for first, stop in sorted([*known, *unlisted(tokens, known, self._habitual)]):
            name = "".join(token.folded for token in tokens[first:stop])
            found.setdefault(name, text[tokens[first].start : tokens[stop - 1].end])
        return list(found.values())

    def phrases(self, tokens: list[Token]) -> Iterator[Phrase]:
        """From left to right, the longest phrase at each word that is believed to be a place."""
        first = 0
        while first < len(tokens):
            phrase = self._longest(tokens, first)
            if phrase and self._is_namesake(tokens, phrase):
                phrase = Phrase(first, phrase.stop + 2, None)
            if phrase:
                yield phrase
            first = phrase.stop if phrase else first + 1

    def _spans(self, tokens: list[Token]) -> list[tuple[int, int]]:
        return [(first, stop) for first, stop, _ in self.phrases(tokens)]

    def _is_namesake(self, tokens: list[Token], phrase: Phrase) -> bool:
        """Whether the name goes on, and not with that of the region or city which the place belongs to."""
        return is_qualified(tokens, phrase.stop) and not self._longest(tokens, phrase.stop + 1)

    def _longest(self, tokens: list[Token], first: int) -> Phrase | None:
        believed, name = None, ""
        head = tokens[first]
        longest = LONGEST_NAME if head.case is not Case.LOWER or self._atlas.may_begin_name(head.folded) else 1
        for stop, token in enumerate(tokens[first : first + longest], first + 1):
            if name and not WITHIN_NAME.fullmatch(token.gap):
                break
            name = f"{name} {token.folded}" if name else token.folded
            if (meaning := self._atlas.meaning(name)) and _evidence(tokens, first, stop, meaning) >= BELIEVED:
                believed = Phrase(first, stop, meaning)
        return believed


def _reach_km(place: Place) -> float:
    return min(FURTHEST_KM, REACH_KM * max(1, place.population / CITY) ** 0.25)


def _evidence(tokens: list[Token], first: int, stop: int, meaning: Meaning) -> float:
    head = tokens[first]
    before = tokens[first - 1] if first and head.gap in (" ", " #") else None
    after = tokens[stop] if stop < len(tokens) and tokens[stop].gap == " " else None
    case = Case.LOWER if tokens[stop - 1].case is Case.LOWER else head.case
    evidence = meaning.prominence + BY_CASE[case] + BY_WORDINESS[case] * meaning.wordiness
    if stop - first > 1:
        evidence += SEVERAL_WORDS
    elif len(head.folded) <= 3 and case is not Case.INITIALS:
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
