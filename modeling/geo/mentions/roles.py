"""What the words around a place's name make of it, in English, Spanish, Italian and French."""

import re

from modeling.geo.mentions.commonness import NAME_ZIPF, commonness
from modeling.geo.mentions.tokens import Case, Token

LOOK_BACK = 9  # words
# These are matched against folded words, one space apart, that end where the name starts.
BETWEEN = (
    "del?|dell[ao]?|di|da|du|the|of|from|off|a|al|ad|at|en|in|near|nea?rby|cerca|vicino|presso|pres|tra|fra|entre|"
    "between|nel|nella|nei|pressi|la|el|il|los|las|le|was|is|e|es|era|fue|est|stato|esta|seria|sarebbe|sembra|pare|"
    "located|localizzato|localizado|ubicado|individuato|registrato|zona|area|provincia|region|comun[ei]|ciudad|town|"
    "city|costas?|coast|frente|just|outside|terremoto|sisma|scossa|sismo|temblor|earthquake|quake|"
    "(?:nor|sur|sud|south|north)?(?:d|th?|te|o?est[e]?|ovest|east|west)?|[nsewo]{1,3}"
)
CUES = r"epicent\w*|centered|centred|quake near|(?:sismo|temblor|terremoto) cerca|km|miles|kilometr\w+|\d ?mi"
EPICENTRE = re.compile(rf"(?:{CUES})(?: (?:{BETWEEN}))*$")
AND = frozenset(["and", "y", "e", "ed", "et"])
QUALIFYING = frozenset(["del", "della", "di", "sul", "sulla", "de", "upon", "sur"])
DISTRICT_BEFORE = re.compile(
    r"\b(?:provinc(?:ia|e|ie)|prov|departamento|condado|estado|county|district)(?: (?:di|de|of))?$"
)
DISTRICT_AFTER = frozenset(["county", "counties", "district", "province", "prefecture", "state", "region"])


def names_epicentre(tokens: list[Token], first: int, epicentre_stop: int | None) -> bool:
    """As in "epicentre near X" and "6 km NW of X", or next in a list after such a name, which ended at that word."""
    if epicentre_stop is not None and all(token.folded in AND for token in tokens[epicentre_stop:first]):
        return not any(mark in token.gap for token in tokens[epicentre_stop : first + 1] for mark in ".!?;|")
    return bool(EPICENTRE.search(_words_before(tokens, first)))


def names_district(tokens: list[Token], first: int, stop: int) -> bool:
    """As in "X County" and "province of X", which mean the country around the town."""
    after = tokens[stop] if stop < len(tokens) else None
    if after and after.gap in ("", " ") and after.folded in DISTRICT_AFTER:
        return True
    return bool(DISTRICT_BEFORE.search(_words_before(tokens, first)))


def is_qualified(tokens: list[Token], stop: int) -> bool:
    """As in "X del Y", a hamlet that must not be taken for the city of X."""
    if len(tokens) < stop + 2 or tokens[stop].folded not in QUALIFYING:
        return False
    link, rest = tokens[stop : stop + 2]
    return link.gap == rest.gap == " " and rest.case is Case.CAPITALISED and commonness(rest.folded) < NAME_ZIPF


def _words_before(tokens: list[Token], first: int) -> str:
    return " ".join(token.folded for token in tokens[max(first - LOOK_BACK, 0) : first])
