import logging
from collections.abc import Callable, Collection
from datetime import timedelta

from django.db import OperationalError, transaction
from django.utils import timezone

from quakeapp.changes.models import Change, Cursor, Setback

logger = logging.getLogger(__name__)

PAGE = 200
# A fault may pass, and the news may be urgent, so the wait starts short and grows with the change's age.
SHORTEST_WAIT, LONGEST_WAIT = timedelta(seconds=1), timedelta(minutes=5)
# Few enough that a fault in everything does not keep the reader from its news.
MOST_RETRIES = 30

Handler = Callable[[Change], object]


def follow(reader: str, kinds: Collection[str], handle: Handler) -> None:
    """Hand the reader each change of those kinds that it has not seen.

    The cursor moves in the same transaction as what `handle` writes, so each change takes effect exactly once.
    """
    Cursor.objects.get_or_create(reader=reader)
    while True:
        Change.objects.number_committed()
        with transaction.atomic():
            cursor = Cursor.objects.select_for_update().get(reader=reader)
            changes = list(
                Change.objects.filter(position__gt=cursor.position, kind__in=kinds).order_by("position")[:PAGE]
            )
            for change in changes:
                attempt(cursor, change, handle)
            if changes:
                Cursor.objects.filter(reader=reader).update(position=changes[-1].position)
            retry(cursor, handle)
        if len(changes) < PAGE:
            return


def attempt(cursor: Cursor, change: Change, handle: Handler) -> None:
    """Halve a change that fails until the id to blame is alone, so that it holds up no other."""
    try:
        with transaction.atomic():
            handle(change)
    except OperationalError:
        raise  # The database is at fault, not the change.
    except Exception as error:
        ids, due_at = change.ids, timezone.now()
        if len(ids) == 1:
            logger.exception("%s: id %s was set aside for %s.", change.get_kind_display(), ids[0], cursor.reader)
            due_at += min(max(due_at - change.known_at, SHORTEST_WAIT), LONGEST_WAIT)
        for part in filter(None, (ids[: len(ids) // 2], ids[len(ids) // 2 :])):
            cursor.setbacks.create(change=change, ids=part, error=repr(error), due_at=due_at)


def retry(cursor: Cursor, handle: Handler) -> None:
    for _ in range(MOST_RETRIES):
        due = Setback.objects.filter(cursor=cursor, due_at__lte=timezone.now())
        if not (setback := due.select_related("change").order_by("due_at", "pk").first()):
            return
        setback.delete()
        setback.change.ids = setback.ids
        attempt(cursor, setback.change, handle)
