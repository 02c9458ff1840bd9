"""Shows campaigns' items to the active classifier, for their order and to compare annotators with it."""

import numpy as np
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Campaign, Item, Vote
from modeling.damage.labels import LABELS, PROBABILITIES
from quakeapp.assessment.trained import Trained

BATCH = 5000
UPDATE = """
UPDATE annotation_item item
SET guess = new.guess, guessed_by = %(version)s, priority = CASE WHEN %(reorder)s THEN new.doubt ELSE priority END
FROM unnest(%(ids)s::bigint[], %(guesses)s::text[], %(doubts)s::float8[]) AS new (id, guess, doubt)
WHERE item.id = new.id AND item.state <> 'erased'
"""


def rank_batch(campaign: Campaign, classifier: Trained) -> None:
    version = classifier.version.pk
    rows = list(_unseen(campaign, version).values_list("pk", "text", "lang", "is_evaluation")[:BATCH])
    if rows:
        ids, texts, langs, is_evaluation = map(list, zip(*rows, strict=True))
        probabilities = classifier.model.first_scores(texts, langs)[list(PROBABILITIES)].to_numpy()
        guesses = [LABELS[column] for column in probabilities.argmax(axis=1)]
        doubts = _doubts(probabilities, np.array(is_evaluation))
        with transaction.atomic(), connection.cursor() as cursor:
            reorder = Campaign.objects.lock(campaign.pk).order == Campaign.Order.UNCERTAINTY
            cursor.execute(
                UPDATE, {"version": version, "reorder": reorder, "ids": ids, "guesses": guesses, "doubts": doubts}
            )
            if reorder:
                campaign.seats.rewind()
    if len(rows) < BATCH:
        with transaction.atomic():
            Campaign.objects.lock(campaign.pk)
            if not _unseen(campaign, version).exists():
                Campaign.objects.filter(pk=campaign.pk).update(ranked_by=version)


def _unseen(campaign: Campaign, version: int) -> QuerySet[Item]:
    matters = Q(state=Item.State.OPEN) | Exists(Vote.objects.filter(item=OuterRef("pk")))
    return campaign.items.filter(matters).exclude(state=Item.State.ERASED).exclude(guessed_by=version)


def _doubts(probabilities: np.ndarray, is_evaluation: np.ndarray) -> list[float]:
    """One minus the lead of the likeliest class.

    Evaluation items borrow another item's value at random. If the hard ones were labelled first, the set would no
    longer be a fair sample.
    """
    second, first = np.sort(probabilities, axis=1)[:, -2:].T
    doubts = 1 - (first - second)
    doubts[is_evaluation] = np.random.default_rng().choice(doubts, is_evaluation.sum())
    return doubts.tolist()
