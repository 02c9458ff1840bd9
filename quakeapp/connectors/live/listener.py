"""What every live source does alike: keep going, back off, and say how it is doing."""

import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from modeling.errors import UserError
from quakeapp.changes.models import Mode
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.live.http import ServiceError
from quakeapp.connectors.models import Feed, Keyword
from quakeapp.connectors.reading import records_of
from quakeapp.connectors.recognition import Parser
from quakeapp.connectors.saving import PostNews, PostWriter
from quakeapp.posts.models import Source
from quakeapp.posts.records import PostRecord

logger = logging.getLogger(__name__)

# News older than this, as after an outage of ours, is stored without raising alerts.
FRESH = timedelta(hours=1)


class Listener:
    """Subclasses give `listen`. Its faults end up on the status page, and it is tried again."""

    # The seconds between rounds, and the most between tries.
    interval: float = 0
    longest_backoff: float = 60

    def __init__(self, feed: Feed, stopping: threading.Event | None = None) -> None:
        self.feed = feed
        self.stopping = stopping or threading.Event()
        self.addresses = [address.rstrip("/") for address in feed.addresses.split()]
        self.failures = 0

    @property
    def address(self) -> str:
        return self.addresses[0]

    def listen(self) -> None:
        """Do one round of polling, or stay on one connection."""
        raise NotImplementedError

    def run(self) -> None:
        try:
            while not self.stopping.is_set():
                self.stopping.wait(self.attempt())
        finally:
            connection.close()

    def attempt(self) -> float:
        """Listen once, and return the seconds to wait before the next time."""
        try:
            # A cursor that was moved in a failed transaction is forgotten.
            self.feed.refresh_from_db()
            self.listen()
        except Exception as error:
            self.failures += 1
            self.addresses.append(self.addresses.pop(0))
            self.complain(error)
            return max(self.backoff(error), getattr(error, "wait", 0))
        self.failures = 0
        return self.interval

    def backoff(self, error: Exception) -> float:
        return min(max(self.interval / 4, 1) * 2 ** min(self.failures - 1, 10), self.longest_backoff)

    def complain(self, error: Exception) -> None:
        message = describe(error, self.feed)
        if self.failures <= 1:
            logger.warning("%s: %s", self.feed, message)
        if isinstance(error, DatabaseError):
            connection.close()
        with suppress(DatabaseError):
            self.feed.note_error(message)

    def note_progress(self, read_up_to: datetime | None, **cursor: Any) -> None:
        self.feed.heard_at, self.feed.read_up_to = timezone.now(), read_up_to
        self.feed.cursor |= cursor
        self.feed.save(update_fields=["heard_at", "read_up_to", "cursor"])


class PostListener(Listener):
    """A source of posts: `deliver` stores posts, coverage and cursor together, so that a crash parts none of them."""

    def __init__(self, feed: Feed, stopping: threading.Event | None = None) -> None:
        super().__init__(feed, stopping)
        self.writer = PostWriter(Source.objects.get_or_create(name=feed.source_name)[0], Mode.LIVE)

    def keywords(self) -> list[Keyword]:
        if not (keywords := list(Keyword.objects.all())):
            raise ServiceError("There are no keywords to listen for")
        return keywords

    def parse(self, raw: Any, parser: Parser) -> list[PostNews]:
        """One malformed post must not stop a stream."""
        try:
            return records_of(raw, parser, Conventions())
        except ValueError as error:
            logger.warning("%s: a post was passed over: %s.", self.feed, error)
            return []

    @transaction.atomic
    def deliver(self, news: Sequence[PostNews], heard: tuple[datetime, datetime] | None = None, **cursor: Any) -> None:
        """`heard` is an interval of which every post is now stored."""
        now = timezone.now()
        by_mode: dict[str, list[PostNews]] = {Mode.BACKFILL: [], Mode.LIVE: []}
        for each in news:
            by_mode[mode_of(each.created_at if isinstance(each, PostRecord) else now, now)].append(each)
        for mode, part in by_mode.items():
            if part:
                self.writer.mode = mode
                self.writer.save(part, now)
        self.writer.deleted.forget_old()
        if heard:
            self.writer.source.cover(*heard, mode_of(heard[1], now), now)
        ends = [end for end in (self.feed.read_up_to, heard and heard[1]) if end]
        self.note_progress(max(ends, default=None), **cursor)


def mode_of(time: datetime, now: datetime) -> Mode:
    return Mode.LIVE if now - time < FRESH else Mode.BACKFILL


def describe(error: Exception, feed: Feed) -> str:
    message = str(error) if isinstance(error, ServiceError | UserError) else f"{type(error).__name__}: {error}"
    if feed.token:
        message = message.replace(feed.token, "(the token)")
    return message.replace("\0", "")[:300].rstrip(". ") + "."
