from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from quakeapp.posts.erasure import erase
from quakeapp.posts.models import Description, Post, Source, TextVector
from tests.factories import LATER, add_posts, at, post_record

pytestmark = pytest.mark.django_db


def test_storing_posts_twice_changes_nothing():
    records = [post_record(id="1", lat=38.4, lon=-122.7, media=("https://example.org/a.jpg",)), post_record(2)]
    assert add_posts(records) == Counter(added=2)
    assert add_posts(records * 2) == Counter(skipped=4)
    assert Post.objects.get(external_id="1").geotag.coords == (-122.7, 38.4)


@pytest.mark.parametrize("identity", [{"network": "x", "id": "7"}, {"author": "ana"}])
def test_a_post_that_two_sources_saw_is_stored_once(identity):
    add_posts([post_record(**identity)], source="first")
    assert add_posts([post_record(**identity)], source="second") == Counter(updated=1)
    assert Post.objects.get().sources == list(Source.objects.order_by("pk").values_list("pk", flat=True))


def test_the_ids_of_a_plain_table_are_unique_only_within_its_source():
    add_posts([post_record(id="1", text="one")], source="first")
    add_posts([post_record(id="1", text="another")], source="second")
    assert Post.objects.count() == 2


def test_a_post_known_only_by_id_takes_its_text_later_and_keeps_it():
    bare, full = (
        post_record(network="x", id="7", text=""),
        post_record(network="x", id="7", text="Temblor", author="ana"),
    )
    outcomes = [add_posts([record]) for record in (bare, full, bare)]
    assert outcomes == [Counter(added=1), Counter(updated=1), Counter(skipped=1)]
    assert Post.objects.values_list("text", "author").get() == ("Temblor", "ana")


def test_an_erased_post_is_blank_and_does_not_come_back():
    record = post_record(network="x", id="7", author="ana", author_location="Lima", lat=1.0, lon=2.0)
    add_posts([record])
    assert erase(Post.objects.all(), LATER) == 1
    assert add_posts([record]) == Counter(skipped=1)
    assert Post.objects.values_list("text", "author", "author_location", "geotag").get() == ("", "", "", None)


@pytest.mark.parametrize("network", ["twitter", ""])
def test_reposts_are_erased_with_their_original(network):
    add_posts([post_record(network=network, id="1"), post_record(network=network, id="2", repost_of="1")])
    add_posts([post_record(id="3", repost_of="1")], source="another table")
    assert erase(Post.objects.filter(external_id="1"), LATER) == 2
    assert Post.objects.exclude(text="").get().external_id == "3"


def test_an_edit_removes_the_vector_of_the_old_text():
    add_posts([post_record(id="1")])
    Description.objects.create(post=Post.objects.get(), has_text=True, words=[], hashtags=[], fingerprint=5)
    TextVector.objects.bulk_create(TextVector(encoder="e", fingerprint=each, vector=b"") for each in (5, 6))
    add_posts([post_record(id="1", text="It was a lorry", edited=True)])
    assert TextVector.objects.get().fingerprint == 6


class TestCoverage(TestCase):
    @given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 6)), max_size=6))
    def test_intervals_join_into_disjoint_ones_that_cover_the_same_time(self, intervals):
        source = Source.objects.create(name="feed")
        for start, length in intervals:
            source.cover(at(start), at(start + length), "live")
        stored = list(source.coverage.values_list("start", "end"))
        for minute in (half / 2 for half in range(80)):
            was_listening = any(start <= minute <= start + length for start, length in intervals)
            assert sum(start <= at(minute) <= end for start, end in stored) == was_listening
