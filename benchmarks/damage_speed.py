"""Posts per CPU second on one core: the default method's two tiers beside the paper's Global model.

    OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python -m benchmarks.damage_speed CORPUS

Each is warmed up on half of the distinct texts, which the paper's model also learns from, and timed on the rest.
"""

import sys
import time

import pandas as pd

import modeling.damage
from modeling.damage.paper.classifier import train_paper
from modeling.damage.paper.config import read_config
from quakeapp.connectors.corpora import read_corpus


def read(path: str) -> pd.DataFrame:
    rows = [(record.text, record.label, record.event, record.lang) for record in read_corpus(path) if record.label]
    return pd.DataFrame(rows, columns=["text", "label", "event", "lang"]).drop_duplicates("text")


def train_global(corpus: pd.DataFrame):
    return train_paper(corpus, pd.DataFrame(columns=["text", "lang", "polarity"]), read_config())


def main(path: str) -> None:
    corpus = read(path)
    first = corpus.sample(frac=0.5, random_state=0)
    rest = corpus.drop(first.index)
    default = modeling.damage.load(modeling.damage.SHIPPED)
    paper = train_global(first)
    default.first_scores(first["text"].tolist())
    default.pretrained.encode(["warm"])

    rates = {}
    scorers = {"Global": paper.probabilities, "First score": default.first_scores, "Final score": default.final_scores}
    for name, score in scorers.items():
        start = time.process_time()
        score(rest["text"].tolist(), rest["lang"].tolist())
        rates[name] = len(rest) / (time.process_time() - start)
        print(f"{name:12} {rates[name]:7,.0f} posts/s  {rates[name] / rates['Global']:5.1f}x")
    print(f"The encoder revisits {default.first_scores(rest['text'].tolist())['revisit'].mean():.0%} of these posts.")


if __name__ == "__main__":
    main(sys.argv[1])
