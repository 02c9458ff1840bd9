"""X's stream reports no deletions, yet stored posts must follow them within a day. A batch job finds them."""

import json
from datetime import datetime, timedelta

import httpx
from django.utils import timezone

from quakeapp.connectors.formats import twitter
from quakeapp.connectors.live import http
from quakeapp.connectors.models import Feed
from quakeapp.posts.erasure import erase
from quakeapp.posts.models import Post, Source
from quakeapp.posts.store import key_of

JOBS = "/2/compliance/jobs"
EVERY = timedelta(hours=12)


def review(feed: Feed) -> None:
    """Take the next step: start a job when one is due, or collect the one that is running."""
    began = feed.review.get("began")
    with http.client(feed.addresses.split()[0], feed.token) as client:
        if job := feed.review.get("job"):
            _collect(client, feed, job)
        elif not began or timezone.now() - datetime.fromisoformat(began) >= EVERY:
            _start(client, feed)
    feed.save(update_fields=["review"])


def _start(client: httpx.Client, feed: Feed) -> None:
    sources = list(Source.objects.filter(name=feed.source_name).values_list("pk", flat=True))
    ids = Post.objects.filter(sources__overlap=sources, erased_at=None).values_list("external_id", flat=True)
    if listing := "\n".join(ids.iterator()):
        job = http.checked(client.post(JOBS, json={"type": "tweets"})).json()["data"]
        # The two addresses of a job are signed, and are not given our token.
        with http.client() as storage:
            http.checked(storage.put(job["upload_url"], content=listing, headers={"Content-Type": "text/plain"}))
        feed.review = {"job": job["id"], "began": timezone.now().isoformat()}


def _collect(client: httpx.Client, feed: Feed, job_id: str) -> None:
    response = client.get(f"{JOBS}/{job_id}")
    job = {"status": "expired"} if response.status_code == 404 else http.checked(response).json()["data"]
    if job["status"] == "complete":
        with http.client() as storage:
            findings = http.checked(storage.get(job["download_url"])).text.splitlines()
        keys = [key_of(twitter.NETWORK, json.loads(line)["id"]) for line in findings if line]
        erase(Post.objects.filter(key__in=keys), timezone.now())
        del feed.review["job"]
    elif job["status"] in ("failed", "expired"):
        feed.review = {}
