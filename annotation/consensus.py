"""Works out each item's state and label from what has been said about it."""

from collections.abc import Iterable

from django.db import connection, transaction
from django.utils import timezone

from annotation.models import Annotator, Campaign, Item, Ruling

# A ruling outranks an imported label, which outranks the votes. A flag suspends either until there is a ruling.
# A majority gives the label at once, but the item stays open until it has all its votes.
SETTLE = """
WITH verdict AS (
    SELECT item.id, item.fingerprint,
        CASE WHEN ruling.id IS NOT NULL THEN ruling.label
             WHEN flags.exist AND NOT item.is_gold THEN ''
             WHEN item.imported_label <> '' THEN item.imported_label
             WHEN 2 * votes.most > greatest(votes.total, %(wanted)s) THEN votes.favourite
             ELSE '' END AS label,
        CASE WHEN ruling.id IS NOT NULL THEN 'settled'
             WHEN flags.exist THEN 'disputed'
             WHEN item.imported_label <> '' THEN 'settled'
             WHEN votes.total < %(wanted)s THEN 'open'
             WHEN 2 * votes.most > votes.total THEN 'settled'
             ELSE 'disputed' END AS state
    FROM annotation_item item
    LEFT JOIN annotation_ruling ruling ON ruling.item_id = item.id,
    LATERAL (SELECT EXISTS (SELECT FROM annotation_flag WHERE item_id = item.id) AS exist) flags,
    LATERAL (
        SELECT coalesce(sum(n), 0) AS total, max(n) AS most, (array_agg(label ORDER BY n DESC))[1] AS favourite
        FROM (SELECT label, count(*) AS n FROM annotation_vote WHERE item_id = item.id GROUP BY label) counts
    ) votes
    WHERE item.id = ANY(%(items)s) AND item.campaign_id = %(campaign)s AND item.state NOT IN ('copy', 'erased')
), copies AS (
    UPDATE annotation_item item SET label = verdict.label FROM verdict
    WHERE item.fingerprint = verdict.fingerprint AND item.campaign_id = %(campaign)s AND item.state = 'copy'
        AND item.label <> verdict.label
)
UPDATE annotation_item item SET label = verdict.label, state = verdict.state FROM verdict
WHERE item.id = verdict.id AND (item.label, item.state) <> (verdict.label, verdict.state)
"""


def settle(campaign: Campaign, item_ids: Iterable[int]) -> None:
    """Bring these items and their copies up to date. The caller holds the campaign's lock."""
    with connection.cursor() as cursor:
        cursor.execute(SETTLE, {"campaign": campaign.pk, "wanted": campaign.votes_per_item, "items": list(item_ids)})


@transaction.atomic
def recount(campaign: Campaign) -> None:
    """Apply a change in the number of votes per item to the work already done."""
    campaign = Campaign.objects.lock(campaign.pk)
    settle(campaign, campaign.items.filter(votes__isnull=False).values_list("pk", flat=True).distinct())
    campaign.seats.rewind()


@transaction.atomic
def rule(item: Item, adjudicator: Annotator, label: str, note: str = "", is_gold: bool = False) -> None:
    campaign = Campaign.objects.lock(item.campaign_id)
    Ruling.objects.update_or_create(
        item=item, defaults={"adjudicator": adjudicator, "label": label, "note": note, "made_at": timezone.now()}
    )
    campaign.items.filter(pk=item.pk).exclude(state=Item.State.ERASED).update(is_gold=is_gold and bool(label))
    settle(campaign, [item.pk])
