"""Language identification, made to work on the one or two words that people post while the ground shakes."""

import re
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from modeling.text.cleaning import fold, prose

# The identifier knows 140 languages, and gives short posts to Aragonese or Latin unless held to those in wide use.
COMMON = {"en": 6.0, "es": 6.0, "pt": 2.0, "it": 2.0, "fr": 2.0, "id": 2.0, "tl": 2.0, "tr": 2.0, "ja": 5.0}
OTHERS = "ar bg bn ca de el fa he hi hr hu hy is ka ko my ne nl pl ro ru sq sv ta th uk ur vi zh"
# Log odds, as are the cues' values. A few words of another language outweigh them.
PRIOR = dict.fromkeys(OTHERS.split(), 0.0) | COMMON
CUES = {
    "quake|shak(?:e|ing)|aftershock": {"en": 8.0},
    r"tembl|tiembl|remezon|magnitud\b": {"es": 12.0},
    r"sismo(?<!\wsismo)": {"es": 8.0, "pt": 8.0},
    "terremoto": {"es": 8.0, "it": 11.0, "pt": 8.0},
    r"scoss[ae]": {"it": 8.0},
    "seisme|tremblement": {"fr": 8.0},
    "gempa": {"id": 8.0},
    "lindol": {"tl": 8.0},
    "deprem": {"tr": 8.0},
    # Kana, or characters that only Japan writes so: its bulletins are nearly all kanji, and pass for Chinese.
    "[ぁ-ヿ県発気沖]": {"ja": 200.0},
}
BONUSES = [(re.compile(pattern), bonuses) for pattern, bonuses in CUES.items()]
# The identifier's view of the words that several languages share is noise, so only their cue counts.
SHARED = re.compile(r"\b(?:sismo|terremoto)\b")
LETTERS = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
DRAWN_OUT = re.compile(r"(\w)\1\1+")
# More text than this adds time and no certainty.
LONGEST = 300


def identify(text: str) -> str:
    """The ISO 639-1 code of a post's language, or "" if it has no words."""
    said = " ".join(LETTERS.findall(DRAWN_OUT.sub(r"\1", prose(text)[:LONGEST].lower())))
    if len(said) < 2:
        return ""
    # The spaces let the model see where the first and last words begin and end.
    ranking = _identifier().rank(f" {SHARED.sub('', said).strip()} ")
    best, folded = ranking[0][1], fold(said)
    scores = {language: score - best + PRIOR[language] for language, score in ranking}
    for cue, bonuses in BONUSES:
        if cue.search(folded):
            for language, bonus in bonuses.items():
                scores[language] += bonus
    return max(scores, key=scores.__getitem__)


def normalise(tag: str) -> str:
    """A network's language tag as ours: "es-419" is "es", and its marks for "undetermined" are ""."""
    code = re.split("[-_]", tag.strip().lower())[0]
    # X uses codes from qaa to qtz, which ISO leaves for private use, for posts of only hashtags, links or mentions.
    if code in {"und", "zxx", "art", "mul"} or (len(code) == 3 and "qaa" <= code <= "qtz"):
        return ""
    return {"in": "id", "iw": "he", "fil": "tl"}.get(code, code)


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(list(PRIOR))
    # That leaves its table in column order, in which reading a row is several times slower.
    identifier.nb_ptc = identifier.nb_ptc.copy(order="C")
    return identifier
