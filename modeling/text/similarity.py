"""Similarity lexicons: each word's nearest neighbours, by the cosine of their embeddings."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from modeling.text.analysis import pipeline

NEIGHBOURS = 15
MIN_COUNT = 3
SimilarityLexicon = dict[str, list[str]]


def general_neighbours(words: Iterable[str], lang: str) -> SimilarityLexicon:
    """Those of the words that the pipeline's vectors know, with their neighbours in general text."""
    vectors = pipeline(lang).vocab.vectors
    names, unit_vectors = _general(lang)
    known = {word: row for word in words if (row := vectors.find(key=word)) >= 0}
    return _nearest(list(known), np.array(list(known.values()), dtype=int), names, unit_vectors)


@cache
def _general(lang: str) -> tuple[list[str], np.ndarray]:
    vocabulary = pipeline(lang).vocab
    # Rare words share the row of the commonest word like them, which is listed first.
    keys = {row: key for key, row in reversed(vocabulary.vectors.key2row.items())}
    names = [vocabulary.strings[keys[row]].lower() for row in range(len(keys))]
    return names, _unit(np.asarray(vocabulary.vectors.data))


def post_neighbours(lemmas: Sequence[list[str]]) -> SimilarityLexicon:
    """Neighbours in a word2vec model of these posts: CBOW, with a window of five words."""
    from gensim.models import Word2Vec

    # One worker, so that the same posts give the same lexicon.
    model = Word2Vec(sg=0, window=5, vector_size=64, min_count=MIN_COUNT, epochs=15, workers=1, seed=0)
    model.build_vocab(lemmas)
    if not len(model.wv):
        return {}
    model.train(lemmas, total_examples=len(lemmas), epochs=model.epochs)
    words = model.wv.index_to_key
    return _nearest(words, np.arange(len(words)), words, _unit(model.wv.vectors))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)


def _nearest(words: list[str], rows: np.ndarray, names: list[str], unit_vectors: np.ndarray) -> SimilarityLexicon:
    lexicon = {}
    # Some to spare, since the word itself and its other spellings are among the nearest.
    count = min(2 * NEIGHBOURS, len(names))
    for start in range(0, len(words), 256):
        distances = -unit_vectors[rows[start : start + 256]] @ unit_vectors.T
        for word, distance in zip(words[start:], distances, strict=False):
            nearest = np.argpartition(distance, count - 1)[:count]
            ranked = dict.fromkeys(names[row] for row in nearest[np.argsort(distance[nearest])])
            lexicon[word] = [name for name in ranked if name != word][:NEIGHBOURS]
    return lexicon
