"""Records what an annotator says. Giving an answer twice changes nothing, so the page can always retry."""

from dataclasses import dataclass
from typing import Any, TypedDict

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation import queue
from annotation.consensus import settle
from annotation.models import Flag, Item, Label, Seat, Skip, Vote

RECENT = 20


class RefusedError(Exception):
    """The answer cannot count. The message tells the annotator why."""


class Refusal(TypedDict):
    item: int
    reason: str


@dataclass(kw_only=True)
class Answer:
    item: int
    # A label, "skip", "flag" or "undo".
    action: str
    note: str = ""
    seconds: float | None = None
    guidelines_version: int | None = None


def record(seat: Seat, answers: list[Answer]) -> list[Refusal]:
    """Save the answers in order. The caller holds the campaign's lock, and deals next, which ends their leases."""
    refusals = []
    for answer in answers:
        try:
            _save(seat, answer)
        except RefusedError as error:
            refusals.append(Refusal(item=answer.item, reason=str(error)))
    settle(seat.campaign, [answer.item for answer in answers])
    return refusals


def recent_votes(seat: Seat) -> QuerySet[Vote]:
    """The votes that the annotator may still revise, latest first."""
    votes = Vote.objects.filter(annotator=seat.annotator_id, item__campaign=seat.campaign_id)
    return votes.exclude(item__state=Item.State.ERASED).order_by("-pk")[:RECENT]


def offer_skipped_again(seat: Seat) -> None:
    Skip.objects.filter(annotator=seat.annotator_id, item__campaign=seat.campaign_id).delete()
    Seat.objects.filter(pk=seat.pk).rewind()


def _save(seat: Seat, answer: Answer) -> None:
    if seat.campaign.is_archived:
        raise RefusedError(_("The campaign has been archived."))
    if answer.action in Label.values and queue.cast(
        seat, answer.item, answer.action, answer.seconds, answer.guidelines_version
    ):
        return
    standing = queue.standing(seat, answer.item)
    if standing is None:
        raise RefusedError(_("The post is no longer in this campaign."))
    mine: dict[str, Any] = {"item_id": answer.item, "annotator_id": seat.annotator_id}

    match answer.action:
        case "undo":
            _undo(seat, answer.item, has_voted=bool(standing["my_label"]))
        case "skip":
            Skip.objects.get_or_create(**mine)
        case "flag":
            Flag.objects.update_or_create(**mine, defaults={"note": answer.note})
        case label if label == standing["my_label"]:
            pass
        case label if standing["my_label"]:
            _own_recent_vote(seat, answer.item).update(label=label, guidelines_version=answer.guidelines_version)
        case _:
            raise RefusedError(_("Your hold on the post ran out, and it went to someone else."))


def _own_recent_vote(seat: Seat, item_id: int) -> QuerySet[Vote]:
    vote = Vote.objects.filter(item=item_id, pk__in=recent_votes(seat).values("pk"))
    if not vote.exists():
        raise RefusedError(_("Only your last %(count)d votes can be changed.") % {"count": RECENT})
    return vote


def _undo(seat: Seat, item_id: int, has_voted: bool) -> None:
    """Take the answer back, and hand the post to its annotator again."""
    if has_voted:
        _own_recent_vote(seat, item_id).delete()
    skips, _ = Skip.objects.filter(item=item_id, annotator=seat.annotator_id).delete()
    flags, _ = Flag.objects.filter(item=item_id, annotator=seat.annotator_id).delete()
    if has_voted or skips or flags:
        queue.hand_back(seat, item_id)
