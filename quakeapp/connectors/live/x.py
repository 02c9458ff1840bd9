"""X's filtered stream. It cannot be resumed, so what a break left out is fetched by a search."""

import json
import threading
import time
from concurrent.futures import Future, wait
from datetime import datetime, timedelta
from typing import Any

import httpx
from django.utils import timezone

from quakeapp.connectors.files import Row
from quakeapp.connectors.formats import x
from quakeapp.connectors.live import http, x_rules
from quakeapp.connectors.live.fdsn import stamp
from quakeapp.connectors.live.listener import PostListener
from quakeapp.connectors.models import Feed

STREAM, SEARCH = "/2/tweets/search/stream", "/2/tweets/search/recent"
FIELDS = {
    "tweet.fields": "created_at,lang,geo,referenced_tweets,note_tweet,attachments",
    "expansions": "author_id,attachments.media_keys",
    "user.fields": "location",
    "media.fields": "url,preview_image_url",
}
# How long a post may take to come down the stream.
DELAY = timedelta(seconds=10)
# Searched posts are paid for too, so only the end of a long break is made up.
LONGEST_GAP = timedelta(hours=1)


class XListener(PostListener):
    # In seconds. X sends a blank line every 20.
    longest_silence: float = 30
    write_every: float = 0.5
    chores_every: float = 30
    # A post can be searched for only after this long.
    search_delay = timedelta(seconds=30)

    def __init__(self, feed: Feed, stopping: threading.Event | None = None) -> None:
        super().__init__(feed, stopping)
        # Lines stay here until they are stored, through any fault of the database: X will not send them again.
        self.inbox: list[tuple[datetime, bytes]] = []
        self.chores_allowed_at = 0.0

    def backoff(self, error: Exception) -> float:
        """As X prescribes."""
        tries = min(self.failures - 1, 64)
        if not isinstance(error, http.ServiceError):
            return min(0.25 * tries, 16)
        return min(60 * 2**tries, 960) if error.status == 429 else min(5 * 2**tries, 320)

    def listen(self) -> None:
        if not self.feed.token:
            raise http.ServiceError("QUAKEAPP_X_TOKEN is not set")
        self.connected_at: datetime | None = None
        self.rules: set[str] = set()
        self.write()
        self.check_cap()
        with http.client(self.address, self.feed.token) as client:
            self.sync_rules(client)
            timeout = httpx.Timeout(self.longest_silence, connect=10)
            with client.stream("GET", STREAM, params=FIELDS, timeout=timeout) as response:
                http.checked(response)
                self.note_gap()
                try:
                    self.follow(client, response)
                finally:
                    self.write()

    def follow(self, client: httpx.Client, response: httpx.Response) -> None:
        ended: Future[None] = Future()
        threading.Thread(target=self.receive, args=(response, ended), daemon=True).start()
        chores_done = time.monotonic()
        while not self.stopping.is_set():
            if wait([ended], self.write_every).done:
                ended.result()
            self.write()
            self.check_cap()
            if time.monotonic() - chores_done > self.chores_every:
                self.do_chores(client)
                chores_done = time.monotonic()

    def receive(self, response: httpx.Response, ended: Future[None]) -> None:
        # Not iter_lines, which would also break a line at the Unicode separators in a post.
        rest = b""
        try:
            for chunk in response.iter_bytes():
                *lines, rest = (rest + chunk).split(b"\n")
                self.inbox += [(timezone.now(), line) for line in lines]
            raise ConnectionError("X closed the stream")
        except Exception as error:
            ended.set_exception(error)

    def write(self) -> None:
        if not (lines := self.inbox[:]):
            return
        replies = [reply for _, line in lines if (reply := _decode(line))]
        start, end = self.connected_at, lines[-1][0]
        self.store(replies, (start, end) if start and start <= end else None)
        del self.inbox[: len(lines)]
        if errors := [error for reply in replies if "data" not in reply for error in reply.get("errors", ())]:
            self.feed.note_error(f"X says: {errors[-1].get('title')}.")
        else:
            self.failures = 0

    def store(self, replies: list[Row], heard: tuple[datetime, datetime] | None = None, **cursor: Any) -> None:
        tweets = [tweet for reply in replies if "data" in reply for tweet in x.split(reply)]
        reads = {f"{timezone.now():%Y-%m}": self.feed.paid_reads + len(tweets)}
        self.deliver([each for tweet in tweets for each in self.parse(tweet, x.parse)], heard, reads=reads, **cursor)

    def check_cap(self) -> None:
        if self.feed.paid_reads >= (self.feed.monthly_cap or 0):
            raise http.ServiceError(f"The monthly cap of {self.feed.monthly_cap or 0:,} paid reads is reached")

    def do_chores(self, client: httpx.Client) -> None:
        """None of these is worth dropping the stream for."""
        self.feed.refresh_from_db(fields=["monthly_cap"])
        if time.monotonic() < self.chores_allowed_at:
            return
        try:
            self.sync_rules(client)
            self.fill_gap(client)
        except (http.ServiceError, httpx.HTTPError) as error:
            self.chores_allowed_at = time.monotonic() + getattr(error, "wait", 0)
            self.complain(error)

    def sync_rules(self, client: httpx.Client) -> None:
        if (rules := x_rules.rules_for(self.keywords())) != self.rules:
            x_rules.bring_in_step(client, rules)
            self.rules = rules

    def note_gap(self) -> None:
        now = self.connected_at = timezone.now()
        if self.feed.read_up_to:
            unfilled = self.feed.cursor.get("gap")
            start = datetime.fromisoformat(unfilled[0]) if unfilled else self.feed.read_up_to - DELAY
            gap = [max(start, now - LONGEST_GAP).isoformat(), now.isoformat()]
            self.note_progress(self.feed.read_up_to, gap=gap, pages={})

    def fill_gap(self, client: httpx.Client) -> None:
        if not (gap := self.feed.cursor.get("gap")):
            return
        start, end = map(datetime.fromisoformat, gap)
        if timezone.now() - end < self.search_delay:
            return
        period = {"start_time": f"{stamp(start)}Z", "end_time": f"{stamp(end + timedelta(seconds=1))}Z"}
        # Each rule's next page, or None after its last. Stored with the posts, so that none is paid for twice.
        pages = dict(self.feed.cursor.get("pages", {}))
        for rule in sorted(self.rules):
            while (page := pages.get(rule, {})) is not None:
                self.check_cap()
                query = FIELDS | period | page | {"query": rule, "max_results": "100"}
                response = client.get(SEARCH, params=query)
                if response.status_code in (400, 402, 403):
                    # Asking again would not help, so the break stays uncovered.
                    self.note_progress(self.feed.read_up_to, gap=None)
                reply = http.checked(response).json()
                pages[rule] = {"next_token": token} if (token := reply["meta"].get("next_token")) else None
                self.store([reply], pages=pages)
                self.write()
        self.store([], (start, end), gap=None)


def _decode(line: bytes) -> Row:
    """Nothing, for a keep-alive or a line that was cut off."""
    try:
        reply = json.loads(line)
    except ValueError:
        return {}
    return reply if isinstance(reply, dict) else {}
