"""Picks out the posts that tell of damage, and recognises copies."""

from collections.abc import Sequence

from django.db.models import Q

from modeling.text.cleaning import fingerprint, words
from quakeapp.incidents.models import TRAPPED, Sighting
from quakeapp.posts.models import Post, Score
from quakeapp.runtime.database import copy_rows

# A repost is cut short at the end, and a shared headline gains a tail of hashtags.
OPENING_WORDS = 14
# Two people can write so few words alike by chance.
FEW_WORDS = 6
LEAST_P_BULLETIN = 0.5

IS_REPOST = Q(score__is_repost=True) | ~Q(repost_of="")
# These tags are mostly right even where the class is in doubt. That of casualties is not: people are "dead tired".
IS_DAMAGE = Score.is_labelled("damage") | Q(score__tags__overlap=["collapse", "fire_or_gas", "roads"])
TELLS_OF_DAMAGE = (IS_DAMAGE & Q(score__p_bulletin__lt=LEAST_P_BULLETIN)) | Q(score__tags__contains=[TRAPPED])


def key_of(text: str, author: str, is_trapped: bool, has_geotag: bool, is_repost: bool) -> int:
    """What copies share. A call for help is never taken for another's on a mere likeness."""
    said = words(text)
    if len(said) < FEW_WORDS and (is_trapped or has_geotag) and not is_repost:
        said.append(str(fingerprint(author)))
    return fingerprint(" ".join(said if is_trapped else said[:OPENING_WORDS]) or text)


def forget(post_ids: Sequence[int]) -> set[int]:
    """Returns the keys that those posts had."""
    sightings = Sighting.objects.filter(post__any=post_ids)
    keys = set(sightings.values_list("key", flat=True))
    sightings.delete()
    return keys


def note(post_ids: Sequence[int]) -> None:
    posts = Post.objects.filter(TELLS_OF_DAMAGE, pk__any=post_ids).annotate(is_repost=IS_REPOST)
    columns = ["pk", "created_at", "text", "author", "score__tags", "lat", "is_repost"]
    rows = [
        (pk, created_at, key_of(text, author, TRAPPED in tags, lat is not None, is_repost), is_repost)
        for pk, created_at, text, author, tags, lat, is_repost in posts.values_list(*columns)
    ]
    copy_rows(Sighting._meta.db_table, ["post_id", "created_at", "key", "is_repost"], rows)
