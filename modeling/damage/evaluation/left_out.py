"""Results on whole events that a model has never seen."""

from collections.abc import Collection, Iterator

import pandas as pd
from tqdm import tqdm

import modeling.damage
from modeling.cards import Card
from modeling.damage.default import Encode
from modeling.damage.evaluation.methods import DefaultMethod
from modeling.damage.evaluation.metrics import measure, measure_aspects
from modeling.damage.evaluation.protocol import Row
from modeling.damage.labels import PROBABILITIES
from modeling.errors import UserError
from modeling.text.cleaning import words

# Figures by class, and by tag or other aspect.
Results = tuple[list[Row], list[Row]]


def seen_events(card: Card) -> list[str]:
    return [*card["training"]["events"], *card.get("pretrained", {}).get("events", [])]


def among(events: Collection[str], seen: Collection[str]) -> list[str]:
    """Those of the events that were seen, whatever the case, punctuation or order of the words in their names."""
    known = {frozenset(words(event)) for event in seen}
    return sorted(event for event in events if frozenset(words(event)) in known)


def refuse_seen(events: Collection[str], seen: Collection[str]) -> None:
    if listed := among(events, seen):
        raise UserError(f"The model's card lists {', '.join(listed)}, so it cannot be tested there.")


def measure_model(corpus: pd.DataFrame, classifier: "modeling.damage.Classifier", encode: Encode) -> Results:
    """A trained model as it stands, on each event of the corpus."""
    classes: list[Row] = []
    aspects: list[Row] = []
    for test, posts in _by_event_and_language(corpus):
        texts, langs = posts["text"].tolist(), posts["lang"].tolist()
        final = classifier.final_scores(texts, langs, encode)
        for model, scores in (("Final score", final), ("First score", classifier.first_scores(texts, langs))):
            figures = measure(posts["label"], scores[list(PROBABILITIES)].to_numpy())
            classes.append({"test": test, "model": model, "posts": len(posts), **figures})
        aspects += [{"test": test} | row for row in measure_aspects(posts, final)]
    return classes, aspects


def leave_each_out(corpus: pd.DataFrame, events: Collection[str], method: DefaultMethod) -> Results:
    """For each of these events, train on the rest of the corpus and test on it."""
    classes: list[Row] = []
    aspects: list[Row] = []
    for event in tqdm(events, "Leaving out events", disable=None):
        classifier = method.train(corpus[corpus["event"] != event])
        for test, posts in _by_event_and_language(corpus[corpus["event"] == event]):
            for model, probabilities in method.answer(classifier, posts).items():
                classes.append(
                    {"test": test, "model": model, "posts": len(posts)} | measure(posts["label"], probabilities)
                )
            scores = classifier.final_scores(posts["text"].tolist(), encode=method.encode)
            aspects += [{"test": test} | row for row in measure_aspects(posts, scores)]
    return classes, aspects


def _by_event_and_language(corpus: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    for (event, lang), posts in corpus.groupby(["event", "lang"]):
        yield f"{event or 'Unnamed event'} ({lang})".removesuffix(" ()"), posts
