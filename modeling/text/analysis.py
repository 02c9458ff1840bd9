"""Tokens, lemmas, parts of speech and dependencies, from spaCy's pipelines."""

import asyncio
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from modeling.cache import cached, conda_channel
from modeling.text.cleaning import HASHTAG, LINK, MENTION
from modeling.text.resources import UnavailableError, provided
from modeling.text.subwords import MAX_CHARACTERS

if TYPE_CHECKING:
    from spacy.language import Language

VERSION = "3.8.0"
PIPELINES = {
    "it": ("it_core_news_md", "a0d34cf1941398dd4f237e7cfeaef6e67b5ba597fc03bb97818e363a902cfdbe"),
    "es": ("es_core_news_md", "d9326356f53a8dc9c140d7475989ccf737dc1e66748ad22fe51ea8f64fa26037"),
    "en": ("en_core_web_md", "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c"),
}


class Token(NamedTuple):
    word: str
    lemma: str
    coarse: str
    fine: str
    dependency: str
    # The position of its head in the post. A root is its own head.
    head: int


@cache
def pipeline(lang: str) -> "Language":
    import spacy

    name, sha256 = PIPELINES[lang]

    def download(folder: Path) -> None:
        from rattler import Channel
        from rattler.networking import Client
        from rattler.package_streaming import download_and_extract

        url = f"{Channel(conda_channel()).base_url}noarch/spacy-model-{name}-{VERSION}-pyhd8ed1ab_0.conda"
        try:
            asyncio.run(download_and_extract(Client(), url, folder, bytes.fromhex(sha256)))
        except Exception as error:  # Rattler's errors share no narrower class.
            raise UnavailableError(f"The spaCy pipeline {name}-{VERSION}") from error

    folder = provided(f"{name}-{VERSION}/config.cfg")
    if folder:
        return spacy.load(folder.parent, exclude=["ner"])
    package = cached(f"spacy-{name}-{VERSION}", download) / "site-packages" / name
    return spacy.load(package / f"{name}-{VERSION}", exclude=["ner"])


def analyse(texts: Sequence[str], lang: str) -> list[list[Token]]:
    return [
        [
            # Spanish has no fine tags of its own; its morphology draws the same distinctions.
            Token(
                token.lower_,
                token.lemma_.lower(),
                token.pos_,
                f"{token.pos_}:{token.morph}" if token.tag_ == token.pos_ else token.tag_,
                token.dep_,
                token.head.i,
            )
            for token in document
        ]
        for document in pipeline(lang).pipe(map(_parsable, texts), batch_size=128)
    ]


def _parsable(text: str) -> str:
    # The pipelines were trained on news, and mistag links, mentions and the "#" of a hashtag.
    text = MENTION.sub("USER", LINK.sub("URL", text[:MAX_CHARACTERS]))
    return " ".join(HASHTAG.sub(r" \1", text).split())
