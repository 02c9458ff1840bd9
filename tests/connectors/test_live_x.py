import json
from datetime import timedelta

import pytest
from django.db import OperationalError

from quakeapp.connectors import tasks
from quakeapp.connectors.live import http, x_rules
from quakeapp.connectors.live.listener import describe
from quakeapp.connectors.live.x import XListener
from quakeapp.connectors.models import Feed, Keyword
from quakeapp.posts.models import Coverage, Post
from tests.connectors.servers import X, ago


@pytest.fixture
def server():
    with X() as server:
        yield server


@pytest.fixture
def listener(connect, server, monkeypatch):
    monkeypatch.setenv("QUAKEAPP_X_TOKEN", X.TOKEN)
    listener = XListener(connect("x", server, monthly_cap=100))
    listener.write_every = 0.02
    return listener


def numbers():
    return sorted(
        int(each) - 10**18 for each in Post.objects.filter(erased_at=None).values_list("external_id", flat=True)
    )


def test_lines_are_read_across_chunks_keep_alives_duplicates_and_errors(server, listener):
    line = X.line(2, "tembló\u2028fuerte")
    error = json.dumps({"errors": [{"title": "operational-disconnect"}]}).encode() + b"\r\n"
    server.scripts = [[X.line(3), b"\r\n", line[:70], line[70:], X.line(3), error, X.line(1), X.line(4)[:50]]]
    assert listener.attempt() == 0
    assert numbers() == [1, 2, 3]
    post = Post.objects.get(external_id=10**18 + 2)
    assert (post.text, post.author, post.author_location) == ("tembló\u2028fuerte", "ana", "Lima")


def test_rules_follow_the_keywords_and_leave_other_peoples_alone(server, listener):
    server.rules = [{"id": "1", "value": "flood", "tag": "theirs"}, {"id": "2", "value": '"old"', "tag": "quakeapp"}]
    server.scripts = [[]]
    listener.attempt()
    assert {rule["value"] for rule in server.rules} == {"flood", '"earthquake"', '"tembló" OR "temblo"'}


def test_many_keywords_are_split_over_rules_that_fit():
    rules = x_rules.rules_for(Keyword(language="en", word=f"keyword{number}") for number in range(200))
    assert max(map(len, rules)) <= 512
    assert sum(rule.count("keyword") for rule in rules) == 200


def test_a_break_is_uncovered_until_a_search_has_filled_it(server, listener):
    server.scripts = [[X.line(1)], [X.line(7)], [X.line(8), *[0.05, b"\r\n"] * 20]]
    listener.attempt()
    listener.attempt()
    assert Coverage.objects.count() == 2

    server.searchable = [X.tweet(number) for number in range(1, 8)]
    listener.chores_every, listener.search_delay = 0, timedelta()
    listener.attempt()
    assert numbers() == list(range(1, 9))
    assert Coverage.objects.count() == 1


def test_a_refused_search_waits_as_asked_and_goes_on_where_it_stopped(server, listener, monkeypatch):
    server.searchable = [X.tweet(number) for number in range(1, 6)]
    listener.note_progress(None, gap=[ago(minutes=9).isoformat(), ago(minutes=5).isoformat()])
    listener.rules = set()
    # Once the first page is stored, the second is refused.
    with monkeypatch.context() as patch, http.client(server.address, X.TOKEN) as client:
        patch.setattr(listener, "write", lambda: server.fail_once("/recent", 429, {}, {"Retry-After": "600"}))
        listener.do_chores(client)
        listener.do_chores(client)
    assert sum(route.endswith("/recent") for route, _ in server.requests) == 2

    listener.chores_allowed_at = 0
    with http.client(server.address, X.TOKEN) as client:
        listener.do_chores(client)
    assert numbers() == [1, 2, 3, 4, 5]
    assert Feed.objects.get().paid_reads == 5 * len(listener.rules)
    assert Coverage.objects.count() == 1


def test_posts_outlast_a_fault_of_the_database(server, listener, monkeypatch):
    def fail(*arguments):
        raise OperationalError

    server.scripts = [[X.line(1), X.line(2)], []]
    with monkeypatch.context() as patch:
        patch.setattr(listener.writer, "save", fail)
        with pytest.raises(OperationalError):
            listener.write_every = 5
            listener.listen()
    listener.attempt()
    assert numbers() == [1, 2]


def test_reading_stops_at_the_monthly_cap_until_the_next_month(server, listener):
    Feed.objects.update(monthly_cap=2)
    server.scripts = [[X.line(1), X.line(2), 30], [X.line(3)]]
    listener.attempt()
    listener.attempt()
    assert (numbers(), len(server.scripts), Feed.objects.get().paid_reads) == ([1, 2], 1, 2)
    assert "monthly cap" in Feed.objects.get().error
    Feed.objects.update(cursor={"reads": {"2020-01": 2}})
    listener.attempt()
    assert numbers() == [1, 2, 3]


@pytest.mark.parametrize(("status", "waits"), [(None, [0, 0.25, 0.5]), (503, [5, 10, 20]), (429, [60, 120, 240])])
def test_it_backs_off_as_x_prescribes(server, listener, status, waits):
    for _ in waits:
        server.fail_once("/stream", status)
    assert [listener.attempt() for _ in waits] == waits


def test_a_silent_stream_is_noticed(server, listener):
    listener.longest_silence = 0.3
    server.scripts = [[30]]
    listener.attempt()
    assert "Timeout" in Feed.objects.get().error
    assert not Coverage.objects.exists()


def test_the_token_is_in_no_error_or_log(server, listener, monkeypatch, caplog):
    monkeypatch.setenv("QUAKEAPP_X_TOKEN", "wrong-secret")
    listener.attempt()
    assert "not accepted" in Feed.objects.get().error
    assert "secret" not in Feed.objects.get().error + caplog.text
    assert "secret" not in describe(ValueError("Illegal header Bearer wrong-secret"), listener.feed)


def test_an_edit_replaces_its_earlier_version_and_a_batch_job_finds_deletions(server, listener, settings):
    history = [str(10**18 + 1), str(10**18 + 2)]
    server.scripts = [[X.line(1), X.line(2, edit_history_post_ids=history), X.line(3)]]
    listener.attempt()
    assert numbers() == [2, 3]

    settings.OFFLINE = False
    server.gone = [str(10**18 + 3)]
    for _ in range(3):
        tasks.purge()
    assert numbers() == [2]
    assert sum(route == "/2/compliance/jobs" for route, _ in server.requests) == 1
