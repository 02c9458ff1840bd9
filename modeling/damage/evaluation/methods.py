"""Each method as the experiments see it: it learns from one frame of posts, and answers for another."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from modeling.damage.default import DefaultClassifier, Encode
from modeling.damage.labels import DAMAGE, LABELS, NO_DAMAGE, PROBABILITIES
from modeling.damage.paper.config import Config
from modeling.damage.paper.features import feature_matrix
from modeling.damage.paper.learning import LinearModel
from modeling.damage.paper.reader import Reader, languages
from modeling.damage.pretrained import Pretrained
from modeling.damage.training import train_default
from modeling.text.cues import find_cues, reports_harm
from modeling.text.subwords import readable

# Probabilities, by the name of each of a method's models.
Answers = dict[str, np.ndarray]
Answerer = Callable[[pd.DataFrame], Answers]

DEFAULT, FAST, WORD_LISTS = "Default", "Fast tier", "Word lists"


class Method(Protocol):
    def learn(self, posts: pd.DataFrame) -> Answerer: ...


@dataclass
class DefaultMethod:
    pretrained: Pretrained
    encode: Encode

    def train(self, posts: pd.DataFrame) -> DefaultClassifier:
        return train_default(posts, self.pretrained, self.encode)

    def learn(self, posts: pd.DataFrame) -> Answerer:
        classifier = self.train(posts)
        return lambda unseen: self.answer(classifier, unseen)

    def answer(self, classifier: DefaultClassifier, posts: pd.DataFrame) -> Answers:
        """Both tiers, the fast one alone, and as a baseline the bare presence of a word for harm."""
        texts = posts["text"].tolist()
        harm = reports_harm(find_cues([readable(text) for text in texts]))
        return {
            DEFAULT: classifier.final_scores(texts, encode=self.encode)[list(PROBABILITIES)].to_numpy(),
            FAST: classifier.first_scores(texts)[list(PROBABILITIES)].to_numpy(),
            WORD_LISTS: np.eye(len(LABELS))[np.where(harm, DAMAGE, NO_DAMAGE)],
        }


class PaperMethod:
    """Every model of the configuration. The corpus is parsed once, and the lexicons see only `background`."""

    def __init__(self, corpus: pd.DataFrame, background: pd.DataFrame, config: Config) -> None:
        texts = corpus["text"].tolist()
        langs = languages(texts, corpus["lang"].tolist())
        posts = list(Reader.build(langs, background, config).read(texts, langs))
        self.index, self.config = corpus.index, config
        self.features = {model: feature_matrix(posts, names) for model, names in config.models.items()}

    def learn(self, posts: pd.DataFrame) -> Answerer:
        rows, labels = self.index.get_indexer(posts.index), posts["label"].map(LABELS.index).to_numpy()
        models = {name: LinearModel.fit(matrix[rows], labels, self.config) for name, matrix in self.features.items()}
        return lambda unseen: {
            name: model.probabilities(self.features[name][self.index.get_indexer(unseen.index)])
            for name, model in models.items()
        }
