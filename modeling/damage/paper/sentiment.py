"""Section 4.2's sentiment analysis features."""

from collections import Counter
from collections.abc import Iterable

from modeling.damage.paper.post import Post
from modeling.text.cleaning import LINK
from modeling.text.polarity import EMOTICONS, NEGATIVE, NEUTRAL, PMI_ORDERS, POSITIVE, ngrams, polarity_of

ABSENT = "ABSENT"
MODIFIER_WINDOW = 2
SECTIONS = 3


def emoticons(post: Post) -> Iterable[str]:
    text = LINK.sub(" ", post.text)
    return [polarity for polarity, pattern in EMOTICONS.items() if pattern.search(text)]


def polarity_ngrams(post: Post) -> Iterable[str]:
    return (gram.replace(" ", "-") for gram in post.ngrams(_polarities(post)))


def polarity_modifiers(post: Post) -> Iterable[str]:
    for position, polarity in enumerate(_polarities(post)):
        if polarity != ABSENT:
            before = post.tokens[max(position - MODIFIER_WINDOW, 0) : position]
            yield from (f"{token.lemma}_{polarity}" for token in before if token.coarse in ("ADJ", "ADV"))


def pmi_score(post: Post) -> Iterable[str]:
    words = [token.word for token in post.tokens]
    sums = [sum(post.lexicons.pmi.get(gram, 0) for gram in ngrams(words, order)) for order in PMI_ORDERS]
    return [f"min {round(min(sums))}", f"max {round(max(sums))}"]


def polarity_distribution(post: Post) -> Iterable[str]:
    counts = Counter(_polarities(post))
    return [f"{polarity} {post.percentage(counts[polarity])}" for polarity in (POSITIVE, NEGATIVE, NEUTRAL)]


def most_frequent_polarity(post: Post) -> Iterable[str]:
    return [_most_frequent(_polarities(post))]


def expanded_polarity(post: Post) -> Iterable[str]:
    """Neighbours have no tags of their own, so each is looked up as the part of speech of the word it stands for."""
    for name, lexicon in post.lexicons.similarity.items():
        found = [
            polarity
            for token in post.tokens
            for neighbour in lexicon.get(token.lemma, ())
            if (polarity := post.lexicons.polarity.get(f"{neighbour}/{token.coarse}", "")) in (POSITIVE, NEGATIVE)
        ]
        yield from (f"{name} has {polarity}" for polarity in set(found))
        yield f"{name} mostly {_most_frequent(found)}"


def section_polarity(post: Post) -> Iterable[str]:
    polarities = _polarities(post)
    for section in range(SECTIONS):
        start, end = (round(len(polarities) * edge / SECTIONS) for edge in (section, section + 1))
        yield f"{section + 1} {_most_frequent(polarities[start:end])}"


def _polarities(post: Post) -> list[str]:
    return [polarity_of(token, post.lexicons.polarity) or ABSENT for token in post.tokens]


def _most_frequent(polarities: list[str]) -> str:
    counts = Counter(polarity for polarity in polarities if polarity != ABSENT)
    return counts.most_common(1)[0][0] if counts else ABSENT
