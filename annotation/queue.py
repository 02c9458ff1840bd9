"""Leases items to annotators. Callers hold the campaign's lock, so two people never get the same last vote.

The statements are SQL because each keystroke runs them, and the ORM took longer to write them than to run them.
"""

import math
from datetime import timedelta
from typing import Any, TypedDict

from django.db import connection
from django.utils import timezone

from annotation.models import Annotator, Campaign, Item, Seat

LEASE = timedelta(minutes=5)
# The post on screen, and two behind it for someone who types faster than the network.
HAND = 3
GOLD_EVERY = 10


class Post(TypedDict):
    """All that an annotator learns of an item."""

    id: int
    text: str
    event: str
    lang: str


class Standing(TypedDict):
    my_label: str | None
    # A lease that ran out matters only if someone has taken its place.
    has_room: bool


# OFFSET 0 keeps the planner from reading all of an annotator's votes to check a handful of items.
UNANSWERED = """
NOT EXISTS (SELECT FROM annotation_vote WHERE item_id = item.id AND annotator_id = %(annotator)s OFFSET 0)
AND NOT EXISTS (SELECT FROM annotation_skip WHERE item_id = item.id AND annotator_id = %(annotator)s OFFSET 0)
AND NOT EXISTS (SELECT FROM annotation_flag WHERE item_id = item.id AND annotator_id = %(annotator)s OFFSET 0)
"""
AHEAD = f"""
FROM annotation_item item WHERE campaign_id = %(campaign)s AND state = 'open'
AND priority <= (SELECT bookmark FROM annotation_seat WHERE id = %(seat)s) AND {UNANSWERED}
"""
HAS_ROOM = """
(SELECT count(*) FROM annotation_vote WHERE item_id = item.id)
+ (SELECT count(*) FROM annotation_lease WHERE item_id = item.id AND seat_id <> %(seat)s AND expires_at > %(now)s)
< %(wanted)s
"""
OPEN = f"{AHEAD} AND {HAS_ROOM}"
GOLD = f"""
FROM annotation_item item WHERE campaign_id = %(campaign)s AND is_gold AND state = 'settled' AND {UNANSWERED}
"""

# Campaign.objects.open_to(user).lock(pk), and the user's seat with it.
TAKE_SEAT = """
SELECT campaign.*, seat.id AS seat_id, seat.annotator_id, seat.bookmark, seat.offered
FROM annotation_campaign campaign LEFT JOIN annotation_seat seat ON seat.campaign_id = campaign.id
    AND seat.annotator_id = (SELECT id FROM annotation_annotator WHERE user_id = %(user)s)
WHERE campaign.id = %(campaign)s AND (%(is_superuser)s OR (
    SELECT bool_or(user_id = %(user)s) IS NOT FALSE FROM annotation_campaign_members WHERE campaign_id = campaign.id
))
FOR NO KEY UPDATE OF campaign
"""
OFFERABLE = """
FROM annotation_item item WHERE id = %(item)s AND campaign_id = %(campaign)s AND state NOT IN ('copy', 'erased')
"""
CAST = f"""
INSERT INTO annotation_vote (item_id, annotator_id, label, seconds, guidelines_version, cast_at)
SELECT id, %(annotator)s, %(label)s, %(seconds)s, %(guidelines_version)s, %(now)s
{OFFERABLE} AND (is_gold OR {HAS_ROOM})
ON CONFLICT DO NOTHING RETURNING id
"""
STANDING = f"""
SELECT (SELECT label FROM annotation_vote WHERE item_id = item.id AND annotator_id = %(annotator)s) AS my_label,
    is_gold OR {HAS_ROOM} AS has_room {OFFERABLE}
"""
RENEW = f"""
WITH held AS MATERIALIZED (
    SELECT lease.id AS lease, item.id, item.text, item.event, item.lang,
        {UNANSWERED} AND (is_gold OR state = 'open' AND {HAS_ROOM}) AS is_wanted
    FROM annotation_lease lease JOIN annotation_item item ON item.id = lease.item_id WHERE seat_id = %(seat)s
), renewed AS (
    UPDATE annotation_lease SET expires_at = %(until)s WHERE id IN (SELECT lease FROM held WHERE is_wanted)
), dropped AS (
    DELETE FROM annotation_lease WHERE id IN (SELECT lease FROM held WHERE NOT is_wanted)
)
SELECT id, text, event, lang FROM held WHERE is_wanted ORDER BY lease
"""
CLAIM = """
WITH chosen AS (
    SELECT id, text, event, lang {candidates} AND id <> ALL(%(held)s) ORDER BY priority DESC LIMIT %(count)s
), leased AS (
    INSERT INTO annotation_lease (item_id, seat_id, expires_at) SELECT id, %(seat)s, %(until)s FROM chosen
), counted AS (
    UPDATE annotation_seat SET offered = offered + (SELECT count(*) FROM chosen) WHERE id = %(seat)s
)
SELECT * FROM chosen
"""
ADVANCE = f"""
UPDATE annotation_seat SET bookmark = coalesce((SELECT priority {AHEAD} ORDER BY priority DESC LIMIT 1), '-infinity')
WHERE id = %(seat)s
"""


def take_seat(user: Any, campaign_id: int) -> Seat | None:
    """Lock the campaign until the transaction ends. None if it is not open to this user."""
    parameters = {"user": user.pk, "is_superuser": user.is_superuser, "campaign": campaign_id}
    found: Any = next(iter(Campaign.objects.raw(TAKE_SEAT, parameters)), None)
    if found is None:
        return None
    if found.seat_id is None:
        return found.seats.get_or_create(annotator=Annotator.objects.for_user(user))[0]
    return Seat(
        pk=found.seat_id,
        campaign=found,
        annotator_id=found.annotator_id,
        bookmark=found.bookmark,
        offered=found.offered,
    )


def cast(seat: Seat, item_id: int, label: str, seconds: float | None, guidelines_version: int | None) -> bool:
    """Store a first vote on an item that has room for it. If it is not that, `standing` tells why."""
    return bool(_run(CAST, seat, item=item_id, label=label, seconds=seconds, guidelines_version=guidelines_version))


def deal(seat: Seat) -> list[Post]:
    """End the leases that are answered, renew the rest and top them up. Returns the posts held, oldest first."""
    hand = _run(RENEW, seat)
    is_gold_turn = seat.offered % GOLD_EVERY + HAND - len(hand) >= GOLD_EVERY
    # The last resort is gold again, so that even a short campaign shows it all.
    for candidates, most in [(GOLD, int(is_gold_turn)), (OPEN, HAND), (GOLD, HAND)]:
        if (count := min(most, HAND - len(hand))) > 0:
            hand += _run(CLAIM.format(candidates=candidates), seat, held=[post["id"] for post in hand], count=count)
    # A bookmark a few posts behind costs less than moving it each time.
    if is_gold_turn or seat.bookmark == math.inf:
        _run(ADVANCE, seat)
    return hand


def standing(seat: Seat, item_id: int) -> Standing | None:
    """None for an item that is not the campaign's to offer."""
    return next(iter(_run(STANDING, seat, item=item_id)), None)


def hand_back(seat: Seat, item_id: int) -> None:
    """Lease an item that needs an answer again, perhaps after others' bookmarks have moved past it."""
    if (now := standing(seat, item_id)) and now["has_room"]:
        seat.leases.update_or_create(item_id=item_id, defaults={"expires_at": timezone.now() + LEASE})
    priority = Item.objects.values_list("priority", flat=True).get(pk=item_id)
    seat.campaign.seats.exclude(annotator__votes__item=item_id).rewind(priority)


def _run(sql: str, seat: Seat, **parameters: Any) -> list[Any]:
    now = timezone.now()
    parameters |= {"seat": seat.pk, "annotator": seat.annotator_id, "campaign": seat.campaign_id}
    parameters |= {"wanted": seat.campaign.votes_per_item, "now": now, "until": now + LEASE}
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        names = [column.name for column in cursor.description or ()]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()] if names else []
