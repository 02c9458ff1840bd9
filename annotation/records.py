"""The plain records that campaigns are filled from."""

from dataclasses import dataclass
from datetime import datetime

MAX_NAME = 200
MAX_NOTE = 1000
MAX_VOTES_PER_ITEM = 9
MAX_GUIDELINES_VERSION = 2**15 - 1
MAX_SECONDS = 10**8


@dataclass(slots=True, kw_only=True)
class VoteRecord:
    annotator: str
    label: str
    guidelines_version: int | None = None
    seconds: float | None = None
    cast_at: datetime | None = None


@dataclass(slots=True, kw_only=True)
class FlagRecord:
    annotator: str
    note: str


@dataclass(slots=True, kw_only=True)
class RulingRecord:
    adjudicator: str
    # Empty when the post is ruled out of the corpus.
    label: str
    note: str = ""
    made_at: datetime | None = None


@dataclass(slots=True, kw_only=True)
class CorpusRecord:
    """A post to label, with whatever has been decided about it elsewhere."""

    id: str = ""
    text: str
    event: str = ""
    lang: str = ""
    label: str = ""
    votes: tuple[VoteRecord, ...] = ()
    is_gold: bool = False
    # None leaves it to the campaign's draw.
    is_evaluation: bool | None = None

    # The publisher's own labels: its finer class, and the kind of author (CrisisLex has "Eyewitness" and "Media").
    category: str = ""
    source: str = ""

    # For a stored post: its primary key, and its place in the queue if that is not left to chance.
    post_id: int | None = None
    priority: float | None = None

    # The rest comes only from our own exports.
    campaign: str = ""
    votes_per_item: int | None = None
    origin: str = ""
    # None: `label` is itself the imported one. Otherwise `label` may have been decided by votes or a ruling.
    imported_label: str | None = None
    flags: tuple[FlagRecord, ...] = ()
    ruling: RulingRecord | None = None
