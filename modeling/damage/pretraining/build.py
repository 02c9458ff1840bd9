"""From labelled corpora and streams of posts to the pre-trained parts."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from safetensors.numpy import save

from modeling.damage.aspects import aspect_labels
from modeling.damage.labels import LABELS
from modeling.damage.marks import find_marks
from modeling.damage.pretrained import Pretrained
from modeling.damage.pretraining.adapters import tune_encoder
from modeling.damage.pretraining.fast import train_fast
from modeling.text.cleaning import fingerprint
from modeling.text.cues import COLUMN, find_cues, reports_harm
from modeling.text.subwords import Subwords, published_vocabulary, readable

EPOCHS = 2
# Model-labelled posts of public earthquake streams, known only by fingerprint. The corpora lack what they show:
# people who felt a shake, denials of damage, and earthquakes that are only words.
STREAM_LABELS = Path(__file__).with_name("stream_labels.csv")


def label_streams(texts: Iterable[str]) -> pd.DataFrame:
    """Those of the texts that `STREAM_LABELS` lists, as a corpus."""
    posts = pd.DataFrame([(fingerprint(text), text) for text in texts], columns=["fingerprint", "text"])
    labelled = posts.drop_duplicates("fingerprint").merge(pd.read_csv(STREAM_LABELS, keep_default_na=False))
    return labelled[["text", "label", "event", "source"]].assign(category="", lang="")


def pretrain(corpus: pd.DataFrame, epochs: int = EPOCHS) -> Pretrained:
    corpus = corpus[~corpus["text"].map(fingerprint).duplicated()]
    vocabulary = published_vocabulary()
    subwords = Subwords(vocabulary)
    texts = [readable(text) for text in corpus["text"]]
    tokens = [subwords.tokens(text) for text in texts]
    cues = find_cues(texts)
    labels = _labels(corpus, cues)
    aspects = aspect_labels(corpus).to_numpy()

    fast = train_fast(tokens, cues, find_marks(corpus["text"].tolist()), labels, aspects)
    categories, _ = pd.factorize(corpus["category"].where(corpus["category"] != ""))
    eyewitnesses = np.nan_to_num(aspects[:, 0], nan=-1).astype(int)
    adapters = tune_encoder(tokens, np.column_stack([labels, categories, eyewitnesses]), epochs)
    details = {"events": sorted(set(corpus["event"])), "posts": len(corpus), "epochs": epochs}
    return Pretrained(vocabulary, save(fast), save(adapters), details)


def _labels(corpus: pd.DataFrame, cues: np.ndarray) -> np.ndarray:
    # The corpora's own classes are topics, so they file "no injuries reported" under injuries.
    harmless = (cues[:, COLUMN["denied"]] == 1) & ~reports_harm(cues)
    misfiled = harmless & (corpus["label"] == "damage") & (corpus["category"] != "")
    return corpus["label"].mask(misfiled, "no_damage").map(LABELS.index).to_numpy()
