from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from modeling.text.analysis import Token
from modeling.text.polarity import PolarityLexicon, ngrams
from modeling.text.similarity import SimilarityLexicon


@dataclass
class Lexicons:
    """One language's lexicons (section 4.1)."""

    polarity: PolarityLexicon = field(default_factory=dict)
    pmi: dict[str, float] = field(default_factory=dict)
    # "general" from the pipeline's vectors, filled as words are met, and "posts" from word2vec.
    similarity: dict[str, SimilarityLexicon] = field(default_factory=dict)


@dataclass
class Post:
    """All that a feature may look at."""

    text: str
    tokens: list[Token]
    lexicons: Lexicons
    word_orders: range
    character_orders: range

    def ngrams(self, items: Sequence[str]) -> Iterator[str]:
        return (gram for order in self.word_orders for gram in ngrams(items, order))

    def percentage(self, count: int) -> int:
        """The share of the post's tokens, to the nearest multiple of 5."""
        return 5 * round(20 * count / max(len(self.tokens), 1))
