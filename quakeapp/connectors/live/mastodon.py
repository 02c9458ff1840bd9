"""Mastodon: a server's hashtag timelines, polled. Unlike its stream they need no token, and can be resumed."""

from datetime import datetime, timedelta
from typing import Any
from urllib.parse import quote

import httpx
from django.db import transaction
from django.utils import timezone

from quakeapp.connectors.files import Row
from quakeapp.connectors.formats import mastodon
from quakeapp.connectors.live import http
from quakeapp.connectors.live.listener import PostListener
from quakeapp.connectors.models import StatusCheck
from quakeapp.connectors.records import PostDeletion
from quakeapp.connectors.saving import PostNews
from quakeapp.posts.records import PostRecord

PAGE = 40
TAGS_PER_REQUEST = 4
CHECKS_PER_ROUND = 5
# A status is checked again when it is twice as old, within these bounds.
SOONEST_CHECK, LATEST_CHECK = timedelta(minutes=10), timedelta(days=7)


class MastodonListener(PostListener):
    # With the default keywords, rounds take over half of the 300 requests allowed in five minutes.
    interval = 30
    longest_backoff = 300

    def listen(self) -> None:
        start = timezone.now()
        tags = sorted({"".join(keyword.word.lower().split()) for keyword in self.keywords()})
        groups = [tags[first : first + TAGS_PER_REQUEST] for first in range(0, len(tags), TAGS_PER_REQUEST)]
        # Ids mean nothing on another server, or for other tags.
        keys = [" ".join([self.address, *group]) for group in groups]
        stored = self.feed.cursor.get("newest", {})
        resumed_from = self.feed.read_up_to if all(key in stored for key in keys) else None
        self.newest = {key: stored[key] for key in keys if key in stored}
        with http.client(self.address, self.feed.token) as self.client:
            found = sum(self.read_forward(group, key) for group, key in zip(groups, keys, strict=True))
            # A server that has turned its timelines off answers with empty lists, like a quiet one.
            probes = (group for group, key in zip(groups, keys, strict=True) if self.newest[key])
            if not found and not any(self.timeline(group, limit=1) for group in probes):
                raise http.ServiceError("The server shows no post at all for these hashtags; it may need a token")
            self.deliver([], (min(resumed_from or start, start), start), newest=self.newest)
            self.check_again()

    def read_forward(self, tags: list[str], key: str) -> int:
        """Page by min_id: since_id would skip the middle of a burst."""
        found = 0
        while not self.stopping.is_set():
            newest = self.newest.get(key)
            # After an empty timeline, everything is new.
            statuses = self.timeline(tags, limit=PAGE, **({} if newest is None else {"min_id": newest or "0"}))
            self.newest[key] = str(statuses[0]["id"]) if statuses else newest or ""
            if statuses:
                self.store(statuses)
            found += len(statuses)
            if not statuses or newest is None or self.newest[key] == newest:
                return found
        raise http.ServiceError("Stopped in the middle of a round")

    def timeline(self, tags: list[str], **query: Any) -> list[Row]:
        response = self.get(f"/api/v1/timelines/tag/{quote(tags[0], safe='')}", **{"any[]": tags[1:]}, **query)
        if response.status_code == 404:
            # Nobody on this server has used the first tag yet.
            return self.timeline(tags[1:], **query) if tags[1:] else []
        return http.checked(response).json()

    def get(self, path: str, **query: Any) -> httpx.Response:
        response = self.client.get(path, params=query)
        if response.is_success and response.headers.get("X-RateLimit-Remaining") == "0":
            self.stopping.wait(http.seconds_until(response.headers.get("X-RateLimit-Reset")))
        return response

    @transaction.atomic
    def store(self, statuses: list[Row]) -> None:
        now = timezone.now()
        found = [(status["id"], post) for status in statuses for post in self.posts(status, now)]
        checks = (
            StatusCheck(uri=post.id, server=self.address, local_id=local_id, created_at=now, due_at=now + SOONEST_CHECK)
            for local_id, post in found
        )
        StatusCheck.objects.bulk_create(checks, ignore_conflicts=True)
        self.deliver([post for _, post in found], newest=self.newest)

    def posts(self, status: Row, now: datetime) -> list[PostRecord]:
        posts = [each for each in self.parse(status, mastodon.parse) if isinstance(each, PostRecord)]
        for post in posts:
            # The date comes from the author's own server.
            post.created_at = min(post.created_at, now)
        return posts

    def check_again(self) -> None:
        now = timezone.now()
        due = StatusCheck.objects.filter(server=self.address, due_at__lte=now).order_by("due_at")
        for check in due[:CHECKS_PER_ROUND]:
            # Put off beforehand, so that one which fails in any way goes to the back of the queue.
            check.due_at = now + SOONEST_CHECK
            check.save()
            try:
                self.ask_about(check, now)
            except http.ServiceError as error:
                if error.wait or error.status == 429:
                    raise
                self.complain(error)

    def ask_about(self, check: StatusCheck, now: datetime) -> None:
        response = self.get(f"/api/v1/statuses/{quote(check.local_id, safe='')}")
        news: list[PostNews]
        with transaction.atomic():
            if response.status_code in (404, 410):
                news = [PostDeletion(network=mastodon.NETWORK, id=check.uri)]
                check.delete()
            else:
                news = [*self.posts(http.checked(response).json(), now)]
                check.due_at = now + min(max(now - check.created_at, SOONEST_CHECK), LATEST_CHECK)
                check.save()
            self.deliver(news)
