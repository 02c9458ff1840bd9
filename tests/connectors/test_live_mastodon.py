import pytest
from django.utils import timezone

from quakeapp.changes.models import Change
from quakeapp.connectors.live.mastodon import MastodonListener
from quakeapp.connectors.models import Feed, StatusCheck
from quakeapp.posts.models import Coverage, Post
from tests.connectors.servers import Mastodon, ago


@pytest.fixture
def server():
    with Mastodon() as server:
        server.toot(1)
        yield server


@pytest.fixture
def listener(connect, server):
    listener = MastodonListener(connect("mastodon", server))
    assert listener.attempt() == 30
    return listener


def test_a_burst_is_paged_through_without_loss_across_faults_and_a_restart(server, listener):
    for number in range(2, 131):
        server.toot(number, "earthquake" if number % 2 else "tembló")
    server.fail_once("/timelines", 429, {}, {"X-RateLimit-Reset": ago(seconds=-120).isoformat()})
    server.fail_once("/timelines", None)
    assert listener.attempt() == pytest.approx(120, abs=20)
    listener.attempt()
    assert Post.objects.count() == 1

    assert MastodonListener(Feed.objects.get()).attempt() == 30
    assert Post.objects.count() == 130
    coverage = Coverage.objects.get()
    assert coverage.start < coverage.end == Feed.objects.get().read_up_to


def test_a_tag_unknown_to_the_server_does_not_hide_the_others(server, listener):
    server.statuses.clear()
    server.toot(2, "tembló")
    listener.attempt()
    assert Post.objects.filter(text="big #tembló").exists()


def test_a_disabled_timeline_is_not_taken_for_a_quiet_one(server, listener):
    assert listener.attempt() == 30
    covered = Coverage.objects.get().end
    server.is_disabled = True
    listener.attempt()
    assert "no post at all" in Feed.objects.get().error
    assert Coverage.objects.get().end == covered


def test_deletions_and_edits_are_found_by_asking_again(server, listener):
    server.toot(2)
    server.toot(3)
    listener.attempt()
    del server.statuses[1]
    server.toot(2, words="small", edited_at=timezone.now().isoformat())
    StatusCheck.objects.update(due_at=ago(seconds=1))
    listener.attempt()
    assert list(Post.objects.order_by("external_id").values_list("text", flat=True)) == [
        "",
        "small #earthquake",
        "big #earthquake",
    ]
    assert StatusCheck.objects.filter(due_at__gt=timezone.now()).count() == 2


def test_another_server_neither_doubles_a_status_nor_is_asked_about_the_first_ones_ids(server, listener):
    StatusCheck.objects.update(due_at=ago(seconds=1))
    with Mastodon() as other:
        other.toot(900, uri=server.statuses[1]["uri"])
        other.toot(901, created_at=ago(days=-300).isoformat())
        Feed.objects.update(addresses=other.address)
        assert MastodonListener(Feed.objects.get()).attempt() == 30
    assert Post.objects.count() == Post.objects.filter(erased_at=None, created_at__lte=timezone.now()).count() == 2


@pytest.mark.parametrize("status", [500, None])
def test_a_status_that_keeps_failing_holds_up_no_other_check(server, listener, status):
    server.toot(2)
    listener.attempt()
    del server.statuses[2]
    for number in (1, 2):
        StatusCheck.objects.filter(local_id=number).update(due_at=ago(seconds=9 - number))
        server.fail_once("/statuses/1", status)
    listener.attempt()
    listener.attempt()
    assert Post.objects.get(text="").external_id.endswith("/2")


def test_old_posts_are_not_live_for_coming_with_a_fresh_one(server, listener):
    Change.objects.all().delete()
    server.toot(2, words="old", created_at=ago(hours=3).isoformat())
    server.toot(3, words="new")
    listener.attempt()
    modes = {Post.objects.get(pk__in=each.ids).text: each.mode for each in Change.objects.filter(kind="posts")}
    assert modes == {"old #earthquake": "backfill", "new #earthquake": "live"}
