"""All that the intensity features need from a post's text and its author's profile, worked out once and stored."""

import string
import unicodedata
from collections.abc import Iterable

import pandas as pd

from modeling.geo.gazetteer import gazetteer
from modeling.text import cleaning, language

# Unicode files "$", "+" and "<" as symbols, and ASCII has no "¡" or "…".
PUNCTUATION = frozenset(string.punctuation).union(
    character for character in map(chr, range(0x10000)) if unicodedata.category(character).startswith("P")
)
TEXT_COLUMNS = {
    "has_text": "bool",
    "lang": "str",
    "word_count": "int64",
    "char_count": "int64",
    "capital_share": "float64",
    "punctuation_share": "float64",
    "words": "object",
    "hashtags": "object",
    "fingerprint": "int64",
}
HOME_COLUMNS = {"home_lat": "float64", "home_lon": "float64", "home_country": "str", "home_town": "Int64"}
NOWHERE = (None, None, "", None)


def describe(texts: Iterable[str], langs: Iterable[str], profile_locations: Iterable[str]) -> pd.DataFrame:
    """A row per post, in order, with `TEXT_COLUMNS` and `HOME_COLUMNS`. A missing input is ""."""
    profiles = list(profile_locations)
    homes = {profile: gazetteer().resolve_profile(profile) or NOWHERE for profile in set(profiles) if profile}
    rows = [
        (*_describe_text(text, lang), *homes.get(profile, NOWHERE))
        for text, lang, profile in zip(texts, langs, profiles, strict=True)
    ]
    columns = TEXT_COLUMNS | HOME_COLUMNS
    return pd.DataFrame(rows, columns=list(columns)).astype(columns)


def _describe_text(text: str, given_lang: str) -> tuple[object, ...]:
    lang = language.normalise(given_lang)
    if not text.strip():
        return False, lang, 0, 0, 0.0, 0.0, [], [], 0
    said = cleaning.words(text)
    return (
        True,
        lang or language.identify(text),
        len(text.split()),
        len(text),
        sum(map(str.isupper, text)) / len(text),
        sum(map(PUNCTUATION.__contains__, text)) / len(text),
        said,
        cleaning.hashtags(text),
        cleaning.fingerprint_of(said, text),
    )
