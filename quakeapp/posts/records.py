from dataclasses import dataclass
from datetime import datetime

NETWORKS = ("twitter", "bluesky", "mastodon")


@dataclass(slots=True, kw_only=True)
class PostRecord:
    """A post as any file or service gives it. Its id, or its text, may be missing."""

    # Empty for a plain table, whose ids are unique only within their source.
    network: str = ""
    id: str = ""
    created_at: datetime
    text: str = ""
    author: str = ""
    author_location: str = ""
    lat: float | None = None
    lon: float | None = None
    lang: str = ""
    permalink: str = ""
    media: tuple[str, ...] = ()
    repost_of: str = ""
    # Its author has changed it, so this text replaces the stored one.
    edited: bool = False
