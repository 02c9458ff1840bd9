"""Sentiment lexicons: OpeNER's, one scored by pointwise mutual information, and emoticons."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import httpx

from modeling.cache import cached
from modeling.text.analysis import Token
from modeling.text.resources import UnavailableError, provided, verified

POSITIVE, NEGATIVE, NEUTRAL = "POS", "NEG", "NEU"
# Keyed by lemma and coarse part of speech, as "bello/ADJ".
PolarityLexicon = dict[str, str]

OPENER_COMMIT = "c00a4999459b793c86dd14f1925fc95b1f2019d5"
OPENER_URL = f"https://raw.githubusercontent.com/opener-project/public-sentiment-lexicons/{OPENER_COMMIT}"
OPENER_CHECKSUMS = {
    "it": "868c69300960b12db58e47a22687a941f4d7955fe3325d171357542fa5ca095e",
    "es": "10d971c0326f35427af83441447144e586808c9bb3194bf21b847cfdcbe30b3b",
    "en": "60c68763128a0e9841090fa7ccb558119b5a81c4278b70218322b5ed6e4e131b",
}
PARTS_OF_SPEECH = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV", "adv": "ADV"}
# The Spanish file misspells five of its labels.
POLARITIES = {"positive": POSITIVE, "positve": POSITIVE, "negative": NEGATIVE, "neutral": NEUTRAL, "netural": NEUTRAL}

SEEDS = 200
PMI_ORDERS = range(1, 6)
PMI_MIN_POSTS = 3

EMOTICONS = {
    POSITIVE: re.compile(r"(?<!\w)(?:[:;=][-o']?[)\]DPp*]+|[xX]D+|\^[_.-]?\^|<3+|\(-?[:;])(?!\w)|[😀-😎😘☺❤♥👍]"),
    NEGATIVE: re.compile(
        r"(?<!\w)(?:[:;=][-o']?[(\[/\\|SsOo]+|-[._]+-|T[._]T|</3|\)-?:|>[._]<)(?![\w/])|[😞-😭😰😱☹💔👎]"
    ),
}


def opener(lang: str) -> PolarityLexicon:
    name = f"{lang}.lemma.sy.an.hypo.rels.maxdepth5.seed500.maj.gold.csv"

    def download(folder: Path) -> None:
        try:
            response = httpx.get(f"{OPENER_URL}/propagation_lexicons/{lang}/{name}", timeout=10).raise_for_status()
        except httpx.HTTPError as error:
            raise UnavailableError(f"The OpeNER lexicon {name}") from error
        (folder / name).write_bytes(response.content)
        verified(folder / name, OPENER_CHECKSUMS[lang])

    return read_opener(provided(name) or cached(f"opener-{lang}-{OPENER_COMMIT[:8]}", download) / name)


def read_opener(path: Path) -> PolarityLexicon:
    """The entries in the file's order, which puts the reviewed and the most certain first."""
    lexicon: PolarityLexicon = {}
    for line in path.read_text("utf-8").splitlines():
        match line.split(";"):
            case [_, part, polarity, _, lemma, _] if part in PARTS_OF_SPEECH and polarity in POLARITIES:
                lexicon.setdefault(f"{lemma.lower()}/{PARTS_OF_SPEECH[part]}", POLARITIES[polarity])
    return lexicon


def polarity_of(token: Token, lexicon: PolarityLexicon) -> str | None:
    return lexicon.get(f"{token.lemma}/{token.coarse}")


def label_by_seeds(posts: Iterable[Sequence[Token]], lexicon: PolarityLexicon) -> list[str]:
    """The polarity of each post that holds seed words of one polarity only, and "" for the others."""
    seeds: PolarityLexicon = {}
    for wanted in (POSITIVE, NEGATIVE):
        seeds |= dict.fromkeys([entry for entry, polarity in lexicon.items() if polarity == wanted][:SEEDS], wanted)
    found = ({polarity for token in post if (polarity := polarity_of(token, seeds))} for post in posts)
    return [polarities.pop() if len(polarities) == 1 else "" for polarities in found]


def pmi_lexicon(posts: Iterable[Sequence[str]], polarities: Iterable[str]) -> dict[str, float]:
    """PMI(n-gram, positive) - PMI(n-gram, negative), over the posts' words."""
    counts: dict[str, Counter[str]] = {POSITIVE: Counter(), NEGATIVE: Counter()}
    sizes: Counter[str] = Counter()
    for words, polarity in zip(posts, polarities, strict=True):
        if polarity in counts:
            sizes[polarity] += 1
            counts[polarity].update({gram for order in PMI_ORDERS for gram in ngrams(words, order)})

    def chance(gram: str, polarity: str) -> float:
        # Half a post is added, so that an n-gram seen on one side only has a finite score.
        return (counts[polarity][gram] + 0.5) / (sizes[polarity] + 1)

    return {
        gram: round(math.log2(chance(gram, POSITIVE) / chance(gram, NEGATIVE)), 2)
        for gram, count in sorted((counts[POSITIVE] + counts[NEGATIVE]).items())
        if count >= PMI_MIN_POSTS
    }


def ngrams(items: Sequence[str], order: int) -> Iterator[str]:
    return (" ".join(items[start : start + order]) for start in range(len(items) - order + 1))
