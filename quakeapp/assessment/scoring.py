"""Damage scores: a first one for every post at once, and the encoder's closer look where that is in doubt."""

import logging
from datetime import datetime
from functools import partial

import pandas as pd
from django.db import transaction
from django.db.models import Q, QuerySet

from modeling.damage.default import DefaultClassifier
from modeling.text.cleaning import fingerprint
from modeling.text.resources import UnavailableError
from quakeapp.assessment import degradation
from quakeapp.assessment.frames import frame_of, save_frame
from quakeapp.assessment.trained import Trained, active
from quakeapp.assessment.vectors import stored_vectors
from quakeapp.changes.models import Change, Kind, Mode
from quakeapp.posts.models import Post, Score, TextVector
from quakeapp.registry.models import Task
from quakeapp.runtime.database import claim

logger = logging.getLogger(__name__)

# About two seconds of the encoder's time, which is the longest that a new post's revisit waits for an old one's.
BATCH_SIZE = 200
MOST_WORKERS = 32


def give_first_scores(posts: pd.DataFrame, classifier: Trained) -> None:
    """Score a frame of `text` and `lang`, indexed by post."""
    _save(classifier.model.first_scores(posts["text"].tolist(), posts["lang"].tolist()), posts.index, classifier)


def revisit_next() -> bool:
    """Do one batch of the slower scoring, and return whether there was any.

    Posts that await the encoder come first, newest first. Only then are an earlier model's scores replaced.
    """
    if degradation.is_paused():
        return False
    classifier = active(Task.DAMAGE)
    version = classifier.version.pk
    waiting = Post.objects.filter(score__model=version, score__revisit=True)
    # Two ranges and not "other than", so that the index answers when there are none.
    outdated = Post.objects.filter(Q(score__model__lt=version) | Q(score__model__gt=version))
    try:
        if isinstance(classifier.model, DefaultClassifier):
            # Any download happens here, before posts are claimed, and on a new install before the first of them.
            _ = classifier.model.pretrained.encoder
        degradation.note_success()
        return _settle(waiting, classifier, is_news=True) or _settle(outdated, classifier, is_news=False)
    except UnavailableError as error:
        logger.warning("Posts keep their first scores for now. %s", error)
        degradation.note_failure(str(error))
        return False


@transaction.atomic
def _settle(candidates: QuerySet[Post], classifier: Trained, *, is_news: bool) -> bool:
    newest = candidates.order_by("-pk")
    claimed = claim("revisit", list(newest.values_list("pk", flat=True)[: MOST_WORKERS * BATCH_SIZE]), BATCH_SIZE)
    types = {"pk": int, "text": str, "description__lang": str, "created_at": object}
    batch = newest.filter(pk__any=claimed)
    posts = frame_of(list(batch.values_list(*types)), types).set_index("pk")
    if posts.empty:
        return False
    model = classifier.model
    encode = partial(stored_vectors, pretrained=model.pretrained)
    scores = model.final_scores(posts["text"].tolist(), posts["description__lang"].tolist(), encode)

    # Locked only now, or an author's deletion, and the stream behind it, would wait for the encoder.
    locked = dict(batch.select_for_update(no_key=True, skip_locked=True, of=["self"]).values_list("pk", "text"))
    stands = (posts["text"] == posts.index.map(locked)).to_numpy()
    orphans = TextVector.objects.filter(fingerprint__any=list(map(fingerprint, posts["text"][~stands])))
    # One that is locked is being deleted already.
    TextVector.objects.filter(pk__any=[each.pk for each in orphans.select_for_update(skip_locked=True)]).delete()
    if not stands.any():
        return True
    posts = posts[stands]
    _save(scores[stands], posts.index, classifier)
    mode, now = _arrival(posts.index[0]) if is_news else (Mode.BACKFILL, None)
    span = posts["created_at"].min(), posts["created_at"].max()
    Change.objects.append(Kind.SCORED, posts.index.tolist(), mode, now, span)
    return True


def _arrival(post: int) -> tuple[str, datetime | None]:
    """The mode in which a post came, since only live news may alert, and in a replay the archive's clock."""
    arrivals = Change.objects.filter(kind=Kind.POSTS).order_by("-pk")
    mode = arrivals.filter(ids__contains=[post]).values_list("mode", flat=True).first() or Mode.BACKFILL
    return mode, arrivals.filter(mode=mode).values_list("known_at", flat=True)[0] if mode == Mode.REPLAY else None


def _save(scores: pd.DataFrame, posts: pd.Index, classifier: Trained) -> None:
    Score.objects.filter(pk__any=posts.tolist()).delete()
    save_frame(Score, scores.assign(post=posts, model=classifier.version.pk))
