from concurrent.futures import ThreadPoolExecutor
from threading import Event
from unittest.mock import Mock

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from quakeapp.changes.following import LONGEST_WAIT, follow
from quakeapp.changes.models import Change, Kind, Setback


def read(reader="test", kinds=(Kind.QUAKES,)):
    seen = []
    follow(reader, kinds, lambda change: seen.extend(change.ids))
    return seen


def test_each_reader_gets_each_change_of_its_kinds_once(db):
    for number in range(250):
        Change.objects.append(Kind.QUAKES, [number], "live")
    Change.objects.append(Kind.POSTS, [1000], "live")
    assert read() == list(range(250))
    assert read() == []
    assert read("another", [Kind.POSTS]) == [1000]


def test_a_reader_that_loses_the_database_gets_the_change_again(db):
    Change.objects.append(Kind.QUAKES, [1], "live")
    with pytest.raises(OperationalError):
        follow("test", [Kind.QUAKES], Mock(side_effect=OperationalError))
    assert read() == [1]


def test_a_change_that_commits_late_is_not_passed_over(transactional_db):
    appended, may_commit = Event(), Event()

    def slow_writer():
        with transaction.atomic():
            Change.objects.append(Kind.QUAKES, [1], "live")
            appended.set()
            may_commit.wait(30)
        connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(slow_writer)
        assert appended.wait(30)
        Change.objects.append(Kind.QUAKES, [2], "live")
        assert read() == [2]
        may_commit.set()
    assert read() == [1]


def test_an_id_on_which_a_reader_fails_holds_up_no_other_and_is_tried_again(db, monkeypatch):
    taken, bad = [], {3}

    def handle(change):
        assert bad.isdisjoint(change.ids)
        taken.extend(change.ids)

    Change.objects.append(Kind.POSTS, range(1, 8), "live")
    Change.objects.append(Kind.POSTS, [8], "live")
    follow("fussy", [Kind.POSTS], handle)
    assert (sorted(taken), Setback.objects.get().ids) == ([1, 2, 4, 5, 6, 7, 8], [3])

    bad.clear()
    later = timezone.now() + LONGEST_WAIT
    monkeypatch.setattr("django.utils.timezone.now", lambda: later)
    follow("fussy", [Kind.POSTS], handle)
    assert sorted(taken) == list(range(1, 9)) and not Setback.objects.exists()
