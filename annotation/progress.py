"""How far a campaign has got, and why an annotator's queue is empty."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import Count, Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.models import Campaign, Item, Seat, Vote

State = Item.State


@dataclass
class Progress:
    votes_per_item: int
    open: int = 0
    disputed: int = 0
    settled: int = 0
    copy: int = 0
    erased: int = 0
    votes_on_open: int = 0

    @property
    def posts(self) -> int:
        return self.open + self.disputed + self.settled

    @property
    def votes_missing(self) -> int:
        return self.open * self.votes_per_item - self.votes_on_open

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means that no vote is missing."""
        wanted = self.posts * self.votes_per_item
        return 100 * (wanted - self.votes_missing) // wanted if wanted else 0


def progress_of(campaigns: Collection[Campaign]) -> dict[int, Progress]:
    progress = {campaign.pk: Progress(campaign.votes_per_item) for campaign in campaigns}
    items = Item.objects.filter(campaign__in=progress)
    for pk, state, count in items.values_list("campaign", "state").annotate(n=Count("*")):
        setattr(progress[pk], state, count)
    votes = Vote.objects.filter(item__campaign__in=progress, item__state=State.OPEN)
    for pk, count in votes.values_list("item__campaign").annotate(n=Count("*")):
        progress[pk].votes_on_open = count
    return progress


@dataclass
class Emptiness:
    message: str
    has_skipped: bool = False


def why_empty(seat: Seat) -> Emptiness:
    campaign, me = seat.campaign, seat.annotator_id
    if campaign.is_archived:
        return Emptiness(_("This campaign has been archived."))
    if not campaign.items.exists():
        return Emptiness(_("This campaign has no posts yet."))

    waiting = campaign.items.filter(state=State.OPEN)
    voted = waiting.filter(votes__annotator=me).count()
    skipped = waiting.filter(Q(skips__annotator=me), ~Q(votes__annotator=me)).count()
    held = waiting.count() - voted - skipped
    reasons = [
        (held, ngettext(
            "%(count)d post is with other annotators just now, and comes to you if they leave it.",
            "%(count)d posts are with other annotators just now, and come to you if they leave them.",
            held,
        )),
        (skipped, ngettext("You skipped %(count)d post.", "You skipped %(count)d posts.", skipped)),
        (voted, ngettext(
            "%(count)d post has your vote and is waiting for other annotators.",
            "%(count)d posts have your vote and are waiting for other annotators.",
            voted,
        )),
    ]  # fmt: skip
    message = " ".join(reason % {"count": count} for count, reason in reasons if count)
    return Emptiness(message or _("No post needs another vote. Thank you!"), has_skipped=skipped > 0)
