"""Bluesky's Jetstream sends every post on the network, so keywords are matched here."""

import json
import time
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import urlencode

from django.utils import timezone
from websockets.exceptions import InvalidStatus
from websockets.sync.client import ClientConnection, connect

from quakeapp.connectors.conventions import EPOCH
from quakeapp.connectors.formats import bluesky
from quakeapp.connectors.live import http
from quakeapp.connectors.live.keywords import Matcher
from quakeapp.connectors.live.listener import PostListener
from quakeapp.connectors.records import PostDeletion
from quakeapp.connectors.saving import PostNews
from quakeapp.posts.records import PostRecord

# Hosts' clocks differ, and events near a reconnection may come out of order.
REWIND = timedelta(seconds=10)
# New posts wait while old ones are read, so a longer break is only partly made up.
LONGEST_CATCH_UP = timedelta(hours=6)
# The network is never quiet for this long: the server has skipped what it no longer holds.
HOLE = timedelta(minutes=1)
# With this many posts in hand, writing is put off: larger batches cost the workers less for each post.
FLOOD = 300


class BlueskyListener(PostListener):
    # In seconds: a socket may stay open and say nothing.
    longest_silence: float = 20
    # Posts are written this soon, and mere progress less often.
    write_every: float = 0.25
    progress_every: float = 5

    def listen(self) -> None:
        self.news: list[PostNews] = []
        self.heard: tuple[datetime, datetime] | None = None
        self.words: list[str] = []
        self.is_written, self.has_posts = True, False
        self.load_keywords()
        try:
            socket = connect(
                self.url(),
                compression=None,
                max_size=2**23,
                max_queue=1024,
                close_timeout=1,
                user_agent_header=http.USER_AGENT,
            )
        except InvalidStatus as error:
            status, wait = error.response.status_code, http.seconds_until(error.response.headers.get("Retry-After"))
            raise http.ServiceError(f"Jetstream answered {status}", status, wait) from None
        with socket:
            try:
                self.read(socket)
            finally:
                self.write()

    def url(self) -> str:
        """The cursor is a time, which both versions take and which, unlike a sequence number, holds on any host."""
        query: dict[str, Any] = {"collections" if "/xrpc/" in self.address else "wantedCollections": bluesky.POSTS}
        if self.feed.read_up_to:
            start = max(self.feed.read_up_to - REWIND, timezone.now() - LONGEST_CATCH_UP)
            query["cursor"] = (start - EPOCH) // timedelta(microseconds=1)
        return f"{self.address}?{urlencode(query)}"

    def load_keywords(self) -> None:
        if (words := [keyword.word for keyword in self.keywords()]) != self.words:
            self.words, self.matcher = words, Matcher(words)

    def read(self, socket: ClientConnection) -> None:
        received = written = time.monotonic()
        while not self.stopping.is_set():
            try:
                self.take(socket.recv(self.write_every))
                received = time.monotonic()
            except TimeoutError:
                if time.monotonic() - received > self.longest_silence:
                    raise http.ServiceError(f"Jetstream sent nothing for {self.longest_silence:g} seconds") from None
            if time.monotonic() - written > self.patience():
                self.write()
                self.load_keywords()
                written = time.monotonic()

    def patience(self) -> float:
        if not self.has_posts:
            return self.progress_every
        return self.write_every * (4 if len(self.news) > FLOOD else 1)

    def take(self, frame: str | bytes) -> None:
        try:
            event = json.loads(frame)
            if event.get("$type") == "error":
                raise http.ServiceError(f"Jetstream ended the stream: {event.get('error')}")
            envelope, commit = bluesky.unwrap(event)
            arrived = bluesky.arrival(envelope)
            record = commit.get("record")
            is_wanted = not record or self.matcher.matches(bluesky.searchable(record))
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            return  # A notice without a time, or what some client made up.

        if self.heard and arrived - self.heard[1] > HOLE:
            self.write()
            self.heard = None
        start, end = self.heard or (self.resumed_from(arrived), arrived)
        self.heard, self.is_written = (start, max(end, arrived)), False

        if is_wanted:
            self.news += self.parse(event, bluesky.parse)
            self.has_posts = self.has_posts or bool(record)
        elif commit.get("operation") == "update":
            # Edited into something that we do not collect.
            posts = self.parse(event, bluesky.parse)
            self.news += [PostDeletion(network=p.network, id=p.id) for p in posts if isinstance(p, PostRecord)]

    def resumed_from(self, first: datetime) -> datetime:
        before = self.feed.read_up_to
        return min(before, first) if before and first - before <= HOLE else first

    def write(self) -> None:
        if not self.is_written:
            self.deliver(self.news, self.heard)
            self.news, self.is_written, self.has_posts, self.failures = [], True, False, 0
