"""The experiments of the paper's section 5."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from sklearn.model_selection import GroupKFold, KFold
from tqdm import tqdm

from modeling.damage.evaluation.methods import Method
from modeling.damage.evaluation.metrics import measure
from modeling.text.cleaning import fingerprint

# The training event of each table, and the order in which the tables list the test events.
TABLES = {"L'Aquila": 2, "Sardegna": 3, "Emilia": 4}
EVENTS = ("Sardegna", "L'Aquila", "Emilia", "Genova")
MERGED = (("Emilia", "Sardegna"), ("L'Aquila", "Sardegna"))
EMILIA_SAMPLE = 976
FOLDS = 10
PUBLISHED = "the paper"

Row = dict[str, object]


def paper_corpus(corpus: pd.DataFrame) -> pd.DataFrame:
    """The four Italian events, with Emilia sampled down to the size of the others."""
    emilia = corpus[corpus["event"] == "Emilia"]
    unused = emilia.index.difference(emilia.sample(min(EMILIA_SAMPLE, len(emilia)), random_state=0).index)
    return corpus[corpus["event"].isin(EVENTS)].drop(unused)


def published() -> pd.DataFrame:
    """Tables 2, 3 and 4 as printed."""
    figures = pd.read_csv(Path(__file__).with_name("published.csv"))
    within = figures["train"] == figures["test"]
    return figures.assign(experiment=within.map({True: "within", False: "transfer"}), by=PUBLISHED)


def run_protocol(corpus: pd.DataFrame, method: Method) -> pd.DataFrame:
    """A row for each experiment, training set, test event and model."""
    rows = pd.DataFrame(tqdm(_experiments(corpus, method), "The paper's experiments", unit=" results", disable=None))
    # As in the paper, a figure within an event is the mean of its folds'.
    return rows.groupby(["experiment", "train", "test", "model"], sort=False).mean().reset_index().assign(by="us")


def _experiments(corpus: pd.DataFrame, method: Method) -> Iterator[Row]:
    def trial(experiment: str, seen: pd.DataFrame, unseen: pd.DataFrame) -> Iterator[Row]:
        answer = method.learn(seen)
        train = " + ".join(sorted(set(seen["event"])))
        for test, posts in unseen.groupby("event"):
            for model, probabilities in answer(posts).items():
                names = {"experiment": experiment, "train": train, "test": test, "model": model}
                yield names | measure(posts["label"], probabilities)

    for event in TABLES:
        own = corpus[corpus["event"] == event]
        yield from trial("transfer", own, corpus.drop(own.index))
        for seen, unseen in KFold(FOLDS, shuffle=True, random_state=0).split(own):
            yield from trial("within", own.iloc[seen], own.iloc[unseen])
        copies = own["text"].map(fingerprint)
        for seen, unseen in GroupKFold(FOLDS, shuffle=True, random_state=0).split(own, groups=copies):
            yield from trial("within, copies together", own.iloc[seen], own.iloc[unseen])
    for events in MERGED:
        merged = corpus["event"].isin(events)
        yield from trial("merged", corpus[merged], corpus[~merged])
