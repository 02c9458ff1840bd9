"""The five families of features, and the sparse matrix that they make of some posts."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from scipy import sparse
from sklearn.feature_extraction import FeatureHasher

from modeling.damage.paper import linguistic, sentiment
from modeling.damage.paper.post import Post

Feature = Callable[[Post], Iterable[str]]

FAMILIES: dict[str, list[Feature]] = {
    "lexical": [
        linguistic.token_blocks,
        linguistic.character_ngrams,
        linguistic.word_ngrams,
        linguistic.lemma_ngrams,
        linguistic.character_repetitions,
        linguistic.at_count,
        linguistic.hashtag_count,
        linguistic.final_punctuation,
    ],
    "morphosyntactic": [linguistic.coarse_ngrams, linguistic.fine_ngrams, linguistic.coarse_distribution],
    "syntactic": [
        linguistic.dependency_ngrams,
        linguistic.lemma_dependency_ngrams,
        linguistic.coarse_dependency_ngrams,
    ],
    "expansion": [linguistic.lexical_expansion],
    "sentiment": [
        sentiment.emoticons,
        sentiment.polarity_ngrams,
        sentiment.polarity_modifiers,
        sentiment.pmi_score,
        sentiment.polarity_distribution,
        sentiment.most_frequent_polarity,
        sentiment.expanded_polarity,
        sentiment.section_polarity,
    ],
}
# What a configuration may name: a whole family, or one feature.
CHOICES = FAMILIES | {feature.__name__: [feature] for family in FAMILIES.values() for feature in family}
COLUMNS = 2**21


def feature_matrix(posts: Iterable[Post], names: Sequence[str]) -> sparse.csr_array:
    """A row for each post, with 1 in the hashed column of each value that it has of the named features."""
    features = list(dict.fromkeys(feature for name in names for feature in CHOICES[name]))

    def values(post: Post) -> Iterator[str]:
        return (f"{feature.__name__}={value}" for feature in features for value in feature(post))

    hasher = FeatureHasher(COLUMNS, input_type="string", alternate_sign=False, dtype="float32")
    return sparse.csr_array(hasher.transform(list(values(post)) for post in posts).sign())
