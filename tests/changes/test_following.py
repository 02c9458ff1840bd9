from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection, transaction

from quakeapp.changes.following import follow
from quakeapp.changes.models import Change, Kind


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


def test_a_reader_that_fails_gets_the_change_again(db):
    Change.objects.append(Kind.QUAKES, [1], "live")
    with pytest.raises(ZeroDivisionError):
        follow("test", [Kind.QUAKES], lambda change: 1 / 0)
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
