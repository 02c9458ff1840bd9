"""Section 4.2's raw and lexical, morpho-syntactic, syntactic and lexical expansion features.

Each function gives the values that a post has. All are present or absent, so a count is a value like any other.
"""

import re
from collections.abc import Iterable, Iterator

from modeling.damage.paper.post import Post
from modeling.text.cleaning import hashtags

REPETITION = re.compile(r"(\S{1,3}?)\1{2,}")
DISTRIBUTED = {"NOUN": ("NOUN", "PROPN"), "ADJ": ("ADJ",), "ADV": ("ADV",), "NUM": ("NUM",)}


def token_blocks(post: Post) -> Iterable[str]:
    return [str(len(post.tokens) // 5)]


def character_ngrams(post: Post) -> Iterable[str]:
    text = post.text.lower()
    return (text[start : start + n] for n in post.character_orders for start in range(len(text) - n + 1))


def word_ngrams(post: Post) -> Iterable[str]:
    return post.ngrams([token.word for token in post.tokens])


def lemma_ngrams(post: Post) -> Iterable[str]:
    return post.ngrams([token.lemma for token in post.tokens])


def character_repetitions(post: Post) -> Iterable[str]:
    """The characters that come three times or more in a row: the "o" of "nooo", the "ah" of "ahahah"."""
    return REPETITION.findall(post.text.lower())


def at_count(post: Post) -> Iterable[str]:
    return [str(post.text.count("@"))]


def hashtag_count(post: Post) -> Iterable[str]:
    return [str(len(hashtags(post.text)))]


def final_punctuation(post: Post) -> Iterable[str]:
    return [mark for mark in "?!" if post.text.rstrip().endswith(mark)]


def coarse_ngrams(post: Post) -> Iterable[str]:
    return post.ngrams([token.coarse for token in post.tokens])


def fine_ngrams(post: Post) -> Iterable[str]:
    return post.ngrams([token.fine for token in post.tokens])


def coarse_distribution(post: Post) -> Iterable[str]:
    for name, tags in DISTRIBUTED.items():
        yield f"{name} {post.percentage(sum(token.coarse in tags for token in post.tokens))}"


def dependency_ngrams(post: Post) -> Iterable[str]:
    return post.ngrams([token.dependency for token in post.tokens])


def lemma_dependency_ngrams(post: Post) -> Iterable[str]:
    return _down_the_tree(post, [token.lemma for token in post.tokens])


def coarse_dependency_ngrams(post: Post) -> Iterable[str]:
    return _down_the_tree(post, [token.coarse for token in post.tokens])


def _down_the_tree(post: Post, labels: list[str]) -> Iterator[str]:
    """The labels along each chain from a head to its dependant, and on to that one's."""
    for position in range(len(labels)):
        chain = [position]
        while len(chain) < post.word_orders[-1] and (head := post.tokens[chain[0]].head) != chain[0]:
            chain.insert(0, head)
            if len(chain) in post.word_orders:
                yield " ".join(labels[link] for link in chain)


def lexical_expansion(post: Post) -> Iterable[str]:
    """The post's lemmas and their neighbours, as one vocabulary: "crollo" in one post meets "cedimento" in another."""
    for name, lexicon in post.lexicons.similarity.items():
        for token in post.tokens:
            yield from (f"{name} {lemma}" for lemma in (token.lemma, *lexicon.get(token.lemma, ())))
