"""Analyses posts in their own language, and builds the lexicons that their features need."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from modeling.damage.paper.config import Config
from modeling.damage.paper.post import Lexicons, Post
from modeling.errors import UserError
from modeling.text.analysis import PIPELINES, analyse
from modeling.text.language import identify
from modeling.text.polarity import label_by_seeds, opener, pmi_lexicon
from modeling.text.resources import UnavailableError
from modeling.text.similarity import general_neighbours, post_neighbours
from modeling.text.subwords import MAX_CHARACTERS

logger = logging.getLogger(__name__)

# A language gets a pipeline and lexicons of its own if this share of the corpus is in it.
MIN_SHARE = 0.1
CHUNK = 1000


def languages(texts: Sequence[str], langs: Sequence[str]) -> list[str]:
    return [lang or identify(text) for text, lang in zip(texts, langs, strict=True)]


@dataclass
class Reader:
    # By language, the commonest first. Posts in any other are read as that one.
    lexicons: dict[str, Lexicons]
    config: Config

    @classmethod
    def build(cls, langs: Sequence[str], background: pd.DataFrame, config: Config) -> Self:
        """For a corpus in those languages, with lexicons from a frame of `text`, `lang` and `polarity`."""
        shares = pd.Series([lang for lang in langs if lang in PIPELINES]).value_counts(normalize=True)
        if shares.empty:
            raise UserError(f"The paper's method needs posts in one of {', '.join(PIPELINES)}.")
        spoken = pd.Series(languages(background["text"].tolist(), background["lang"].tolist()), background.index)
        chosen = shares.index[shares >= MIN_SHARE]
        return cls({lang: _lexicons(background[spoken == lang], lang) for lang in chosen}, config)

    def read(self, texts: Sequence[str], langs: Sequence[str]) -> Iterator[Post]:
        main = next(iter(self.lexicons))
        read_as = [lang if lang in self.lexicons else main for lang in languages(texts, langs)]
        for start in range(0, len(texts), CHUNK):
            chunk = list(zip(texts[start : start + CHUNK], read_as[start:], strict=False))
            posts = {lang: self._read([text for text, own in chunk if own == lang], lang) for lang in self.lexicons}
            yield from (next(posts[lang]) for _, lang in chunk)

    def _read(self, texts: list[str], lang: str) -> Iterator[Post]:
        lexicons = self.lexicons[lang]
        analysed = analyse(texts, lang)
        general = lexicons.similarity.setdefault("general", {})
        general |= general_neighbours({token.lemma for tokens in analysed for token in tokens} - general.keys(), lang)
        words, characters = (
            range(lowest, highest + 1) for lowest, highest in (self.config.word_orders, self.config.character_orders)
        )
        for text, tokens in zip(texts, analysed, strict=True):
            yield Post(text[:MAX_CHARACTERS], tokens, lexicons, words, characters)


def _lexicons(posts: pd.DataFrame, lang: str) -> Lexicons:
    try:
        polarity = opener(lang)
    except UnavailableError as error:
        logger.warning("%s The model is trained without it.", error)
        polarity = {}
    analysed = analyse(posts["text"].tolist(), lang)
    labels = [given or seed for given, seed in zip(posts["polarity"], label_by_seeds(analysed, polarity), strict=True)]
    return Lexicons(
        polarity,
        pmi=pmi_lexicon(([token.word for token in tokens] for tokens in analysed), labels),
        similarity={"posts": post_neighbours([[token.lemma for token in tokens] for tokens in analysed])},
    )
