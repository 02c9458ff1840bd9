"""Leases items to annotators. Callers hold the campaign's lock, so two people never get the same last vote.

The statements are SQL because each keystroke runs them, and the ORM took longer to write them than to run them.
"""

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

SEAT = """
SELECT * FROM annotation_seat
WHERE campaign_id = %s AND annotator_id = (SELECT id FROM annotation_annotator WHERE user_id = %s)
"""
STANDING = f"""
SELECT (SELECT label FROM annotation_vote WHERE item_id = item.id AND annotator_id = %(annotator)s) AS my_label,
    is_gold OR {HAS_ROOM} AS has_room
FROM annotation_item item WHERE id = %(item)s AND campaign_id = %(campaign)s AND state NOT IN ('copy', 'erased')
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
)
SELECT * FROM chosen
"""
ADVANCE = f"""
UPDATE annotation_seat SET offered = offered + %(offered)s,
    bookmark = coalesce((SELECT priority {AHEAD} ORDER BY priority DESC LIMIT 1), '-infinity')
WHERE id = %(seat)s
"""


def seat_of(user: Any, campaign: Campaign) -> Seat:
    seat = next(iter(Seat.objects.raw(SEAT, [campaign.pk, user.pk])), None)
    seat = seat or campaign.seats.get_or_create(annotator=Annotator.objects.for_user(user))[0]
    seat.campaign = campaign
    return seat


def deal(seat: Seat) -> list[Post]:
    """End the leases that are answered, renew the rest and top them up. Returns the posts held, oldest first."""
    hand = _run(RENEW, seat)
    renewed = len(hand)
    is_gold_turn = seat.offered % GOLD_EVERY + HAND - renewed >= GOLD_EVERY
    # The last resort is gold again, so that even a short campaign shows it all.
    for candidates, most in [(GOLD, int(is_gold_turn)), (OPEN, HAND), (GOLD, HAND)]:
        if (count := min(most, HAND - len(hand))) > 0:
            hand += _run(CLAIM.format(candidates=candidates), seat, held=[post["id"] for post in hand], count=count)
    _run(ADVANCE, seat, offered=len(hand) - renewed)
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
