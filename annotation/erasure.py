from django.db import transaction
from django.db.models import QuerySet

from annotation.consensus import settle
from annotation.models import Campaign, Item


@transaction.atomic
def erase(items: QuerySet[Item]) -> None:
    """Blank the posts that their authors have deleted. Votes stay, and so does the key, which bars a new import."""
    items = items.exclude(state=Item.State.ERASED)
    for pk in items.order_by("campaign").values_list("campaign", flat=True).distinct():
        campaign = Campaign.objects.lock(pk)
        doomed = items.filter(campaign=campaign)
        fingerprints = set(doomed.values_list("fingerprint", flat=True))
        doomed.update(text="", lang="", guess="", label="", is_gold=False, state=Item.State.ERASED)
        _promote_copies(campaign, fingerprints)


def _promote_copies(campaign: Campaign, fingerprints: set[int]) -> None:
    """Where an original has gone, its first copy is offered instead."""
    alike = campaign.items.filter(fingerprint__in=fingerprints)
    originals = alike.exclude(state__in=[Item.State.COPY, Item.State.ERASED]).values("fingerprint")
    orphans = alike.filter(state=Item.State.COPY).exclude(fingerprint__in=originals)
    if heirs := list(orphans.order_by("fingerprint", "pk").distinct("fingerprint").values_list("pk", flat=True)):
        campaign.items.filter(pk__in=heirs).update(state=Item.State.OPEN)
        settle(campaign, heirs)
        campaign.seats.rewind()
