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


def main(path: str) -> None:
    rows = [(record.text, record.label, record.event, record.lang) for record in read_corpus(path) if record.label]
    corpus = pd.DataFrame(rows, columns=["text", "label", "event", "lang"]).drop_duplicates("text")
    first = corpus.sample(frac=0.5, random_state=0)
    rest = corpus.drop(first.index)
    default = modeling.damage.load(modeling.damage.SHIPPED)
    paper = train_paper(first, pd.DataFrame(columns=["text", "lang", "polarity"]), read_config())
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
