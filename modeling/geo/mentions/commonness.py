"""How common a word is, from wordfreq (Robyn Speer; data CC BY-SA 4.0). It tells towns from words spelt alike."""

import json
from functools import cache
from importlib.metadata import version
from math import log10
from pathlib import Path

from modeling.cache import cached
from modeling.text.cleaning import fold

LANGUAGES = ["en", "es", "it", "pt", "fr"]
# On Zipf's scale 3 is once in a million words and 6 once in a thousand. Rarer words than this are not listed.
RARE = 3.0
# Most names are rarer than this.
NAME_ZIPF = 4.0


def commonness(word: str) -> float:
    """The Zipf frequency of a folded word, in the language that uses it most."""
    return _frequencies().get(word, RARE)


@cache
def _frequencies() -> dict[str, float]:
    return json.loads((cached(f"wordfreq-{version('wordfreq')}-1", _write) / "zipf.json").read_bytes())


def _write(folder: Path) -> None:
    from wordfreq import get_frequency_dict  # Slow to import, and needed only once.

    words = (entry for language in LANGUAGES for entry in get_frequency_dict(language, "small").items())
    zipf = {fold(word): round(log10(share) + 9, 2) for word, share in sorted(words, key=lambda entry: entry[1])}
    (folder / "zipf.json").write_text(json.dumps(zipf))
