from collections.abc import Callable, Collection

from django.db import transaction

from quakeapp.changes.models import Change, Cursor

PAGE = 200


def follow(reader: str, kinds: Collection[str], handle: Callable[[Change], object]) -> int:
    """Hand the reader each change of those kinds that it has not seen, and return how many there were.

    The cursor moves in the same transaction as what `handle` writes, so each change takes effect exactly once.
    """
    Cursor.objects.get_or_create(reader=reader)
    handled = 0
    while True:
        Change.objects.number_committed()
        with transaction.atomic():
            cursor = Cursor.objects.select_for_update().get(reader=reader)
            changes = list(
                Change.objects.filter(position__gt=cursor.position, kind__in=kinds).order_by("position")[:PAGE]
            )
            for change in changes:
                handle(change)
            if changes:
                Cursor.objects.filter(reader=reader).update(position=changes[-1].position)
        handled += len(changes)
        if len(changes) < PAGE:
            return handled
