import io
import json
import time
from datetime import timedelta

import pytest
from django.core.management import call_command

from modeling.errors import UserError
from quakeapp.changes.models import Change
from quakeapp.posts.models import Coverage, Post
from quakeapp.quakes.models import Quake
from tests.factories import at

QUAKES = f"""id,time,lat,lon,mag,cdi,felt,updated
nc1,{at(0)},38.4,-122.7,6.0,7.5,400,{at(600)}
nc0,{at(-9000)},38.4,-122.7,3.0,,,
"""


@pytest.fixture
def replay(starters, write, monkeypatch):
    monkeypatch.setattr("quakeapp.pipeline.load_gazetteer", lambda: None)  # Slow, and not needed here.

    def replay(minutes, *options):
        posts = write(
            "created_at,text\n" + "".join(f"{at(minute)},Shaking {minute}\n" for minute in minutes), "posts.csv"
        )
        call_command("replay", "--quakes", write(QUAKES), "--posts", posts, *options, stdout=io.StringIO())

    return replay


def test_everything_becomes_known_on_the_archives_clock_and_the_intensity_last(replay):
    replay([8, 1, -5, 14, 4], "--speed=inf")

    posts = list(Post.objects.order_by("pk"))
    assert [post.created_at for post in posts] == [at(minute) for minute in (-5, 1, 4, 8, 14)]
    assert all(timedelta() <= post.received_at - post.created_at <= timedelta(minutes=1) for post in posts)
    quake = Quake.objects.get()
    assert at(2) <= quake.revisions.get().known_at <= at(3)
    assert quake.observations.get().known_at >= at(600)
    assert quake.cdi == 7.5
    assert Coverage.objects.values_list("start", "end").get() == (at(-5), at(14))
    assert set(Change.objects.exclude(kind="model").values_list("mode", flat=True)) == {"replay"}
    issued = list(quake.assessments.order_by("pk").values_list("as_of", flat=True))
    assert issued and issued == sorted(issued) and issued[-1] < at(700)
    changes = list(Change.objects.filter(kind__in=["quakes", "observed", "posts", "coverage"]).order_by("pk"))
    assert [change.known_at for change in changes] == sorted(change.known_at for change in changes)
    assert all(change.end <= change.known_at for change in changes if change.end)


def test_it_keeps_its_pace_and_skips_the_time_when_nobody_listened(replay, monkeypatch):
    wall = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: wall[0])
    monkeypatch.setattr(time, "sleep", lambda seconds: wall.append(wall.pop() + seconds))
    replay([*range(11), *range(5000, 5011)], "--speed=60")
    assert 20 <= wall[0] <= 24


def test_a_period_can_be_chosen(replay):
    replay([1, 2, 3], "--speed=inf", f"--since={at(2)}")
    assert Post.objects.count() == 2
    with pytest.raises(UserError, match="no posts"):
        replay([1], f"--until={at(0)}")


def test_a_deleted_accounts_posts_are_not_brought_back(replay, write):
    commit = {"collection": "app.bsky.feed.post", "operation": "create", "rkey": "a", "record": {"text": "Shaking"}}
    events = [{"did": "ana", "commit": commit}, {"did": "bo", "commit": commit}]
    events.append({"did": "ana", "account": {"active": False, "status": "deleted"}})
    lines = (json.dumps(event | {"time_us": int(at(1).timestamp() * 1e6)}) for event in events)
    replay([], "--speed=inf", "--posts", write("\n".join(lines), "stream.jsonl"))
    assert Post.objects.exclude(text="").get().author == "bo"
