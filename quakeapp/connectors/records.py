"""What parsers give besides things to store: word that something is gone."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(slots=True, kw_only=True)
class PostDeletion:
    network: str
    id: str


@dataclass(slots=True, kw_only=True)
class AuthorDeletion:
    """An account is gone, and all its posts with it."""

    network: str
    author: str


@dataclass(slots=True, kw_only=True)
class QuakeWithdrawal:
    """A catalogue has deleted an event, and may say nothing else about it."""

    ids: tuple[str, ...]
    updated: datetime | None = None
