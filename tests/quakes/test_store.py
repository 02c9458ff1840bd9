import pytest

from quakeapp.changes.models import Change
from quakeapp.quakes.models import Quake
from quakeapp.quakes.store import store_quakes
from tests.factories import ORIGIN, at, quake_record

pytestmark = pytest.mark.django_db


def store(*records, now=ORIGIN):
    return {outcome: count for outcome, count in store_quakes(records, "live", now).items() if count}


def test_storing_a_record_twice_changes_nothing():
    record = quake_record(other_ids=("us1",), has_intensity=True, cdi=4.1, felt=20)
    assert store(record) == {"added": 1}
    assert store(record, record) == {"skipped": 2}
    quake = Quake.objects.get()
    assert (quake.revisions.count(), quake.observations.count(), Change.objects.count()) == (1, 1, 1)
    assert quake.epicentre.coords == (-122.71, 38.44)


def test_each_revision_and_observation_keeps_the_time_it_became_known():
    store(quake_record(mag=5.0, updated=at(1)), now=at(2))
    store(quake_record(mag=5.3, updated=at(8)), now=at(9))
    store(quake_record(mag=5.3, updated=at(20), has_intensity=True, cdi=6.0, felt=90), now=at(21))
    quake = Quake.objects.get()
    assert list(quake.revisions.order_by("pk").values_list("mag", "known_at")) == [(5.0, at(2)), (5.3, at(9))]
    assert list(quake.observations.values_list("cdi", "known_at")) == [(6.0, at(21))]
    assert list(Change.objects.order_by("pk").values_list("kind", flat=True)) == ["quakes", "quakes", "observed"]


def test_an_older_snapshot_does_not_undo_a_newer_one():
    store(quake_record(mag=5.3, updated=at(8), has_intensity=True, cdi=6.0))
    assert store(quake_record(mag=5.0, updated=at(1), has_intensity=True, cdi=3.0)) == {"skipped": 1}
    assert Quake.objects.values_list("mag", "cdi").get() == (5.3, 6.0)


@pytest.mark.parametrize("order", [1, -1])
def test_a_format_without_intensities_does_not_hide_them(order):
    records = [quake_record(updated=at(1), has_intensity=True, cdi=6.0), quake_record(mag=5.3, updated=at(8))]
    for record in records[::order]:
        store(record)
    assert Quake.objects.values_list("mag", "cdi").get() == (5.3, 6.0)


def test_a_quake_keeps_its_old_id_when_the_catalogue_prefers_another():
    store(quake_record(id="us1"))
    assert store(quake_record(id="ci1", other_ids=("us1",))) == {"updated": 1}
    assert Quake.objects.get(aliases="us1").code == "ci1"


def test_two_stored_events_can_turn_out_to_be_one():
    store(quake_record(id="us1"), quake_record(id="ak1"))
    store(quake_record(id="ak1", other_ids=("us1",)))
    assert Quake.objects.standing().get() == Quake.objects.get(aliases="us1") == Quake.objects.get(aliases="ak1")


def test_only_earthquakes_of_magnitude_two_are_assessable():
    store(
        quake_record(id="kept", mag=2.0),
        quake_record(id="small", mag=1.9),
        quake_record(id="unsized", mag=None),
        quake_record(id="blast", kind="quarry blast"),
        quake_record(id="deleted", status="deleted"),
    )
    assert Quake.objects.assessable().get().code == "kept"


def test_a_placeholder_is_no_usgs_value():
    store(quake_record(has_intensity=True, cdi=1.0, felt=0, mmi=0.0))
    assert Quake.objects.with_usgs().values_list("cdi_usgs", "mmi_usgs").get() == (None, None)


def test_an_undated_record_gives_way_to_a_dated_one_unless_it_is_a_withdrawal():
    store(quake_record(mag=5.3, updated=at(8)))
    assert store(quake_record(mag=5.0)) == {"skipped": 1}
    store(quake_record(status="deleted"))
    store(quake_record())
    assert Quake.objects.values_list("mag", "status").get() == (5.3, "deleted")


def test_of_two_undated_records_the_later_wins_whatever_another_agency_dated():
    for record in quake_record(id="20260301_0000001", updated=at(8)), quake_record(mag=5.1), quake_record(mag=5.2):
        store(record)
    assert Quake.objects.get().mag == 5.2
