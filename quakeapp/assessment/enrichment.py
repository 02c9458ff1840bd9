"""Works out, once for each post, everything that the models need from it."""

import logging

from django.db import OperationalError, transaction
from django.db.models import BigIntegerField, Case, F, When

from modeling.text.description import describe
from quakeapp.assessment.frames import frame_of, save_frame
from quakeapp.assessment.models import PendingBatch
from quakeapp.assessment.queueing import URGENCY, queue_posts
from quakeapp.assessment.scoring import give_first_scores
from quakeapp.assessment.trained import Trained, active
from quakeapp.changes.models import Change, Kind, Mode
from quakeapp.posts.models import Description, Post
from quakeapp.registry.models import Task

logger = logging.getLogger(__name__)

# Behind a surge, what people say now matters more than what they said minutes ago.
TURN = Case(When(mode=Mode.LIVE, then=-F("pk")), default=F("pk"), output_field=BigIntegerField())


@transaction.atomic
def enrich_next() -> int:
    """Do the most urgent batch that no other worker has, and return how many posts it held."""
    free = PendingBatch.objects.filter(error="").select_for_update(skip_locked=True)
    batch = free.order_by(URGENCY, TURN).first()
    if not batch:
        return 0
    classifier = active(Task.DAMAGE)
    try:
        enrich(batch, classifier)
    except OperationalError:
        raise  # The database is at fault, not the posts.
    except Exception as error:
        set_aside(batch, error)
    else:
        batch.delete()
    return len(batch.posts)


@transaction.atomic
def enrich(batch: PendingBatch, classifier: Trained) -> None:
    # Locked, so that an author's deletion cannot slip in between reading a text and storing its words.
    unerased = Post.objects.filter(pk__any=batch.posts, erased_at=None).select_for_update(no_key=True).order_by("pk")
    types = {"pk": int, "text": str, "lang": str, "author_location": str}
    posts = frame_of(list(unerased.values_list(*types)), types).set_index("pk")
    if posts.empty:
        return
    descriptions = describe(posts["text"].tolist(), posts["lang"].tolist(), posts["author_location"].tolist())
    descriptions.index = posts.index
    Description.objects.filter(pk__any=batch.posts).delete()
    save_frame(Description, descriptions.assign(post=posts.index))
    if descriptions["has_text"].any():
        give_first_scores(posts.assign(lang=descriptions["lang"])[descriptions["has_text"]], classifier)
    Change.objects.append(Kind.SCORED, batch.posts, batch.mode, batch.known_at, (batch.start, batch.end))


def set_aside(batch: PendingBatch, error: Exception) -> None:
    """Halve a batch that fails until the post to blame is alone, so that it holds up no other."""
    if len(batch.posts) > 1:
        queue_posts(batch.posts, batch.mode, batch.known_at, size=(len(batch.posts) + 1) // 2)
        batch.delete()
    else:
        logger.error("Post %s was set aside.", batch.posts[0], exc_info=error)
        batch.error = repr(error)
        batch.save(update_fields=["error"])
