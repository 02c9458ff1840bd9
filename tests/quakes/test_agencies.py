from datetime import timedelta
from itertools import permutations

import pytest

from quakeapp.quakes.models import Quake
from quakeapp.quakes.store import store_quakes
from tests.factories import LATER, ORIGIN, quake_record

pytestmark = pytest.mark.django_db

USGS = quake_record(has_intensity=True, cdi=6.0, felt=9)
EMSC_ID = "20260301_0000001"


def store(*records):
    for record in records:
        store_quakes([record], "live", LATER)


def after(seconds):
    return ORIGIN + timedelta(seconds=seconds)


@pytest.mark.parametrize(
    "reports",
    list(permutations([USGS, quake_record(id=EMSC_ID, time=after(4), mag=5.3), quake_record(id="77", lat=38.6)])),
)
def test_reports_of_one_quake_in_any_order_are_one_with_usgs_values(reports):
    store(*reports, *reports)
    quake = Quake.objects.get()
    assert (quake.code, quake.time, quake.mag, quake.cdi, quake.aliases.count()) == ("nc1", ORIGIN, 5.0, 6.0, 3)


@pytest.mark.parametrize("difference", [{"time": after(20)}, {"lat": 40.0}, {"mag": 3.5}, {"id": "nc2"}])
def test_another_time_place_or_size_or_the_same_agency_means_another_quake(difference):
    store(USGS, quake_record(**{"id": EMSC_ID} | difference))
    assert Quake.objects.count() == 2


def test_an_aftershock_that_only_one_agency_lists_stays_apart():
    store(USGS)
    store_quakes(
        [quake_record(id="20260301_0000002", time=after(12)), quake_record(id=EMSC_ID, time=after(1))], "live", LATER
    )
    assert Quake.objects.count() == 2
    assert Quake.objects.get(aliases=EMSC_ID).code == "nc1"


def test_a_revision_can_show_two_stored_reports_to_be_one():
    store(quake_record(id=EMSC_ID, lat=41.0), USGS, quake_record(id=EMSC_ID))
    assert Quake.objects.standing().get().code == Quake.objects.get(aliases=EMSC_ID).code == "nc1"


def test_two_tables_row_numbers_do_not_overwrite_each_other():
    store(*[quake_record(id="1"), quake_record(id="1", time=LATER)] * 2)
    assert sorted(Quake.objects.values_list("time", flat=True)) == [ORIGIN, LATER]


def test_a_number_that_one_table_gives_twice_is_two_quakes():
    for _ in range(2):
        store_quakes([quake_record(id="1"), quake_record(id="1", time=LATER)], "live", LATER)
        assert sorted(Quake.objects.values_list("time", flat=True)) == [ORIGIN, LATER]
