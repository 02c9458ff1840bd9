import json

from django.test import Client
from django.urls import reverse

from annotation.filling import add_records
from annotation.models import Campaign
from annotation.records import CorpusRecord, VoteRecord


def record(text, votes=(), **fields):
    votes = tuple(VoteRecord(annotator=f"other:{seat}", label=label) for seat, label in enumerate(votes))
    return CorpusRecord(text=text, votes=votes, **fields)


def make_campaign(posts=5, name="Santa Rosa", **settings):
    """`posts` is a list of records, or a number of plain ones that are offered in the order "post 0", "post 1"..."""
    if isinstance(posts, int):
        posts = [record(f"post {n}", id=str(n), event="Santa Rosa quake", priority=-n) for n in range(posts)]
    campaign = Campaign.objects.create(name=name, **settings)
    add_records(campaign, posts, "test.csv")
    return campaign


class Labeller:
    """Does over HTTP what the labelling page does."""

    def __init__(self, user, campaign):
        self.user, self.campaign, self.client = user, campaign, Client()
        self.client.force_login(user)
        self.url = reverse("annotation:answer", args=[campaign.pk])

    def post(self, *answers):
        body = {"user": self.user.pk, "answers": [{"guidelines_version": 1, **answer} for answer in answers]}
        return self.client.post(self.url, json.dumps(body), "application/json")

    def hand(self):
        return self.post().json()["posts"]

    def texts(self):
        return [post["text"] for post in self.hand()]

    def why_empty(self):
        return self.post().json()["empty"]["message"]

    def answer(self, text, action, **details):
        return self.post({"item": self.campaign.items.get(text=text).pk, "action": action, **details}).json()

    def finish(self, choose=lambda text: "damage"):
        """Label until the queue is empty, and return the texts in the order in which they came."""
        seen, posts = [], self.hand()
        while posts:
            seen.append(posts[0]["text"])
            reply = self.post({"item": posts[0]["id"], "action": choose(seen[-1]), "seconds": 2}).json()
            assert not reply["refused"]
            posts = reply["posts"]
        return seen
