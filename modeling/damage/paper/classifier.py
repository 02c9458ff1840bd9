"""The paper's classifier, behind the same interface as the default one."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from modeling.cards import Card, read_card, write_card
from modeling.damage import SHIPPED
from modeling.damage.aspects import score_frame
from modeling.damage.labels import LABELS
from modeling.damage.paper.config import Config
from modeling.damage.paper.features import feature_matrix
from modeling.damage.paper.learning import LinearModel
from modeling.damage.paper.post import Lexicons
from modeling.damage.paper.reader import Reader, languages
from modeling.damage.pretrained import Pretrained
from modeling.damage.training import check_size, summarise


@dataclass
class PaperClassifier:
    reader: Reader
    model: LinearModel
    details: Card

    @cached_property
    def pretrained(self) -> Pretrained:
        """The paper has only the three classes. Tags and eyewitnesses come from the shipped fast tier."""
        return Pretrained.load(SHIPPED)

    def probabilities(self, texts: Sequence[str], langs: Sequence[str]) -> np.ndarray:
        if not texts:
            return np.empty((0, len(LABELS)))
        return self.model.probabilities(feature_matrix(self.reader.read(texts, langs), self.reader.config.features))

    def first_scores(self, texts: Sequence[str], langs: Sequence[str]) -> pd.DataFrame:
        return score_frame(self.pretrained.fast.read(texts), self.probabilities(texts, langs)).assign(revisit=False)

    def final_scores(self, texts: Sequence[str], langs: Sequence[str], encode: object = None) -> pd.DataFrame:
        """It has one tier, so its first scores are final."""
        return self.first_scores(texts, langs)

    @classmethod
    def load(cls, folder: Path) -> Self:
        card = read_card(folder, "damage")
        stored = json.loads(gzip.decompress((folder / "lexicons.json.gz").read_bytes()))
        reader = Reader({lang: Lexicons(**lexicons) for lang, lexicons in stored.items()}, Config(**card["config"]))
        with np.load(folder / "weights.npz") as arrays:
            return cls(reader, LinearModel(**arrays), card["training"])

    def save(self, folder: Path) -> None:
        write_card(folder, task="damage", method="paper", training=self.details, config=asdict(self.reader.config))
        # The general neighbours come from the pipeline's vectors, which are not ours to pass on.
        stored = {
            lang: vars(lexicons) | {"similarity": {"posts": lexicons.similarity["posts"]}}
            for lang, lexicons in self.reader.lexicons.items()
        }
        (folder / "lexicons.json.gz").write_bytes(gzip.compress(json.dumps(stored).encode(), mtime=0))
        np.savez_compressed(folder / "weights.npz", allow_pickle=False, **vars(self.model))


def train_paper(corpus: pd.DataFrame, background: pd.DataFrame, config: Config) -> PaperClassifier:
    """`corpus` has `text`, `label`, `event` and `lang`. Its posts join those of `background` in the lexicons."""
    check_size(corpus)
    texts = corpus["text"].tolist()
    langs = languages(texts, corpus["lang"].tolist())
    own = pd.DataFrame({"text": texts, "lang": langs, "polarity": ""})
    reader = Reader.build(langs, pd.concat([background, own], ignore_index=True).drop_duplicates("text"), config)
    features = feature_matrix(reader.read(texts, langs), config.features)
    model = LinearModel.fit(features, corpus["label"].map(LABELS.index).to_numpy(), config)
    sizes = {
        lang: {"opener": len(each.polarity), "pmi": len(each.pmi), "word2vec": len(each.similarity["posts"])}
        for lang, each in reader.lexicons.items()
    }
    return PaperClassifier(reader, model, summarise(corpus) | {"lexicon_entries": sizes})
