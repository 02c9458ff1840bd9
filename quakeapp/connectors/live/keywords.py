import re
from collections.abc import Iterable

from modeling.text.cleaning import LINK, fold

# Past Latin, Greek, Cyrillic and Armenian, scripts join their particles to a word or use no spaces at all.
LAST_SPACED_LETTER = "\u058f"


class Matcher:
    """Finds keywords as whole words or their plurals, and anywhere in a hashtag: #TemblorPR, but not "Quaker"."""

    def __init__(self, keywords: Iterable[str]) -> None:
        alternatives: dict[str, list[str]] = {}
        for keyword in keywords:
            words = fold(keyword).split()
            phrase, tag = r"\s+".join(map(re.escape, words)), re.escape("".join(words))
            is_spaced = words[0][0] <= LAST_SPACED_LETTER
            pattern = rf"(?<![^\W_]){phrase}(?:e?s)?(?![^\W\d_])|#\w*{tag}" if is_spaced else phrase
            alternatives.setdefault(max(words, key=len), []).append(pattern)
        # In ASCII mode, so that a Latin keyword is a whole word in the midst of Japanese too.
        self.patterns = {
            clue: re.compile("|".join(patterns), re.ASCII if clue.isascii() else 0)
            for clue, patterns in alternatives.items()
        }

    def matches(self, text: str) -> bool:
        folded = fold(text)
        # Nearly every post fails the plain search, which is many times quicker than a pattern.
        return any(clue in folded and pattern.search(LINK.sub(" ", folded)) for clue, pattern in self.patterns.items())
