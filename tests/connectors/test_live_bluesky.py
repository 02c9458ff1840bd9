import json
from datetime import timedelta

import pytest

from quakeapp.changes.models import Change
from quakeapp.connectors.live.bluesky import BlueskyListener
from quakeapp.connectors.live.keywords import Matcher
from quakeapp.connectors.models import Feed
from quakeapp.posts.models import Coverage, Post
from tests.connectors.servers import Jetstream, ago

START = ago(minutes=20)


def at(seconds):
    return START + timedelta(seconds=seconds)


@pytest.fixture(params=[1, 2], ids=["v1", "v2"])
def stream(request):
    with Jetstream(request.param) as server:
        yield server


@pytest.fixture
def listener(connect, stream):
    return BlueskyListener(connect("bluesky", stream))


def texts():
    return list(Post.objects.order_by("created_at").values_list("text", flat=True))


def coverage():
    return list(Coverage.objects.order_by("start").values_list("start", "end"))


def test_no_post_is_lost_or_doubled_across_dropped_connections_and_restarts(stream, listener):
    for number in range(90):
        stream.commit(at(number), f"k{number}", f"EARTHQUAKE {number}" if number % 2 else "lunch")
        if number % 30 == 29:
            BlueskyListener(Feed.objects.get()).attempt()
    assert texts() == [f"EARTHQUAKE {number}" for number in range(1, 90, 2)]
    assert coverage() == [(at(0), at(89))]
    assert [query.get("cursor") for query in stream.queries] == [
        None,
        *([str(int(at(s).timestamp() * 1e6))] for s in (19, 49)),
    ]


def test_what_the_server_no_longer_holds_is_not_covered(stream, listener):
    stream.commit(at(0), "a", "lunch")
    stream.commit(at(5), "b", "lunch")
    listener.attempt()
    stream.events.clear()
    stream.commit(at(600), "c", "lunch")
    stream.commit(at(590), "d", "temblo, a little late")
    stream.commit(at(610), "e", "lunch")
    listener.attempt()
    assert coverage() == [(at(0), at(5)), (at(600), at(610))]
    assert texts() == ["temblo, a little late"]


def test_a_deletion_blanks_a_post_for_good_even_if_it_comes_first(stream, listener):
    stream.commit(at(0), "a", "earthquake one")
    stream.commit(at(1), "b")
    listener.attempt()
    stream.events[1:] = []
    stream.commit(at(2), "a")
    stream.commit(at(3), "b", "earthquake two")
    stream.commit(at(4), "c", "earthquake three")
    listener.attempt()
    BlueskyListener(Feed.objects.get()).attempt()
    assert texts() == ["", "", "earthquake three"]


def test_edits_and_deleted_accounts_are_followed(stream, listener):
    for number, did in enumerate(["did:plc:ana", "did:plc:ana", "did:plc:gone", "did:plc:away"]):
        stream.commit(at(number), f"k{number}", "earthquake at 5 Main Street", did=did)
    listener.attempt()
    stream.commit(at(10), "k0", "earthquake here", "update")
    stream.commit(at(11), "k1", "never mind", "update")
    stream.add(at(12), "did:plc:gone", "account", {"active": False, "status": "deleted"})
    stream.add(at(13), "did:plc:away", "account", {"active": False, "status": "deactivated"})
    listener.attempt()
    assert texts() == ["earthquake here", "", "", "earthquake at 5 Main Street"]


@pytest.mark.parametrize(("claimed", "believed"), [(-30, -30), (-86400, 0), (3600, 0), (None, 0)])
def test_a_clients_date_is_believed_only_just_before_the_posts_arrival(stream, listener, claimed, believed):
    stream.commit(at(0), "a", "earthquake", createdAt="soon" if claimed is None else at(claimed).isoformat())
    listener.attempt()
    assert Post.objects.get().created_at == at(believed)


def test_odd_posts_and_frames_do_not_stop_the_stream(stream, listener):
    stream.events += [(0, "not JSON"), (0, "[]"), (0, '{"$type": "message", "payload": {"name": "OutdatedCursor"}}')]
    stream.commit(at(0), "a", 5)
    stream.commit(at(1), "b", "earthquake", facets=7)
    stream.commit(at(2), "c", "earthquake\0 \ud83d &amp;")
    listener.attempt()
    assert texts() == ["earthquake  &amp;"]


def test_only_the_end_of_a_long_break_is_made_up_and_it_raises_no_alerts(stream, listener):
    Feed.objects.update(read_up_to=ago(hours=30))
    stream.commit(ago(hours=20), "a", "earthquake yesterday")
    stream.commit(heard := ago(hours=5), "b", "earthquake today")
    listener.attempt()
    assert (texts(), coverage()) == (["earthquake today"], [(heard, heard)])
    assert set(Change.objects.values_list("mode", flat=True)) == {"backfill"}


def test_a_silent_socket_is_given_up_for_the_next_host(connect):
    with Jetstream(2) as silent, Jetstream(1) as other:
        silent.stays_open = True
        other.commit(at(0), "a", "earthquake")
        listener = BlueskyListener(connect("bluesky", silent, other))
        listener.longest_silence = listener.write_every = 0.2
        listener.attempt()
        assert "sent nothing" in Feed.objects.get().error
        assert coverage() == []
        listener.longest_silence = 20
        listener.attempt()
    assert texts() == ["earthquake"]


def test_refusals_are_waited_out_and_an_error_frame_is_shown(stream, listener):
    stream.refusals = ["", "", "45"]
    assert [listener.attempt() for _ in range(3)] == [45, 2, 4]
    stream.last_frame = json.dumps({"$type": "error", "error": "ConsumerTooSlow"})
    stream.commit(at(0), "a", "earthquake")
    assert listener.attempt() == 1
    assert "ConsumerTooSlow" in Feed.objects.get().error
    assert texts() == ["earthquake"]


@pytest.mark.parametrize(
    ("text", "matches"),
    [
        ("QUAKE!!", True),
        ("two quakes today", True),
        ("Temblo fuerte", True),
        ("#NapaQuake", True),
        ("#SismoCDMX", True),
        ("un tremblement  de terre", True),
        ("#TremblementDeTerre", True),
        ("今地震だ", True),
        ("大きいquakeだ", True),
        ("ΣΕΙΣΜΟΣ τώρα", True),
        ("Quaker oats", False),
        ("el progresismo", False),
        ("see https://example.org/quake", False),
    ],
)
def test_keywords_match_whatever_their_case_and_accents(text, matches):
    assert Matcher(["quake", "tembló", "sismo", "tremblement de terre", "地震", "σεισμός"]).matches(text) == matches
