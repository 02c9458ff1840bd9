from annotation.models.answers import Annotator, Flag, Lease, Ruling, Seat, Skip, Vote
from annotation.models.campaigns import Campaign, Guidelines, Item, Label, Snapshot

__all__ = [
    "Annotator",
    "Campaign",
    "Flag",
    "Guidelines",
    "Item",
    "Label",
    "Lease",
    "Ruling",
    "Seat",
    "Skip",
    "Snapshot",
    "Vote",
]
