import csv
import io

import pyogrio
import pytest

from quakeapp.api.cells import outline
from quakeapp.assessment.models import Features
from tests.api.partner import faults
from tests.factories import ORIGIN, add_quake, at
from tests.incidents.scene import assess


@pytest.fixture
def pacific(db):
    add_quake(id="fiji", lat=-18, lon=179.5, mag=6, depth=550, time=at(0), updated=at(100))
    add_quake(id="tonga", lat=-18, lon=-179.5, mag=4, time=at(10), has_intensity=True, cdi=4.1, felt=3)
    assess([add_quake(id="napa", lat=38, lon=-122, mag=5, time=at(20))], p_strong=0.6, cdi=6.1)
    add_quake(id="unsized", lat=0, lon=0, mag=None, time=at(30))


def test_gdal_reads_the_list_with_both_intensities(partner, pacific):
    response = partner.get("quakes/", format="geojson")
    assert response["Content-Type"] == "application/geo+json"
    layer = pyogrio.read_info(io.BytesIO(response.content))
    assert (layer["features"], layer["geometry_type"], layer["crs"]) == (4, "Point", "EPSG:4326")
    _, napa, tonga, _ = response.json()["features"]
    assert napa["geometry"]["coordinates"] == [-122, 38]
    assert (napa["properties"]["cdi_predicted"], napa["properties"]["time"]) == (6.1, "2026-03-01T10:20:00Z")
    assert (tonga["properties"]["cdi_usgs"], tonga["properties"]["cdi_predicted"]) == (4.1, None)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("starttime=2026-03-01T10:10:00&endtime=2026-03-01T11:20:00%2B01:00", "napa tonga"),
        ("starttime=2026-03-02", ""),
        ("endtime=2026-02-28T10:02:00-23:58", "fiji"),
        ("minmagnitude=5", "napa fiji"),
        ("mindepth=300", "fiji"),
        ("minlongitude=170&maxlongitude=190", "tonga fiji"),
        ("minlongitude=170&maxlongitude=-170", "tonga fiji"),
        ("minlongitude=-190&maxlongitude=-179.6", "fiji"),
        ("minlongitude=-360&maxlongitude=360", "unsized napa tonga fiji"),
        ("minlatitude=0", "unsized napa"),
        ("latitude=-18&longitude=179.9&maxradiuskm=70", "tonga fiji"),
        ("latitude=-18&longitude=180.4&maxradius=0.2", "tonga"),
        ("latitude=0&longitude=0&maxradiuskm=0", "unsized"),
        ("updatedafter=2026-03-01T10:15:00", "napa fiji"),
        ("mincdi=4", "tonga"),
        ("minpstrong=0.6", "napa"),
        ("orderby=magnitude&limit=1", "fiji napa tonga unsized"),
        ("orderby=magnitude-asc&limit=1", "unsized tonga napa fiji"),
        ("orderby=time-asc&limit=3", "fiji tonga napa unsized"),
    ],
)
def test_filters(partner, pacific, query, expected):
    assert partner.ids(f"quakes/?{query}") == expected.split()


@pytest.mark.parametrize(
    ("query", "fields"),
    [
        ("minmag=5&other=1", "minmag other"),
        ("minmagnitude=", "minmagnitude"),
        ("minmagnitude=4&minmagnitude=5", "minmagnitude"),
        ("minmagnitude=nan", "minmagnitude"),
        ("starttime=yesterday", "starttime"),
        ("starttime=2026-02-01&endtime=2026-01-01", "endtime"),
        ("minlatitude=10&maxlatitude=0", "maxlatitude"),
        ("latitude=91&longitude=0&maxradiuskm=1", "latitude"),
        ("latitude=10", "longitude maxradiuskm"),
        ("limit=20001", "limit"),
        ("cursor=abc", "cursor"),
        ("format=quakeml", "format"),
        ("format=csv&orderby=depth", "orderby"),
    ],
)
def test_a_refusal_names_the_field(partner, query, fields):
    assert faults(partner.get(f"quakes/?{query}")) == fields.split()


@pytest.mark.parametrize("method", ["OPTIONS", "POST", "DELETE"])
def test_the_list_can_only_be_read(partner, method):
    assert faults(partner.client.generic(method, "/api/v1/quakes/?format=csv"), 405) == [None]


def test_a_misspelling_gets_a_suggestion(partner):
    assert "minmagnitude" in partner.get("quakes/", minmag=5).json()["errors"][0]["message"]


def test_paging_skips_and_repeats_nothing_while_quakes_come_and_go(partner):
    for number in range(6):
        add_quake(id=f"q{number}", time=ORIGIN)
    first = partner.read("quakes/", limit=2)
    add_quake(id="newer", time=at(1))
    add_quake(id="q5", status="deleted")
    assert [quake["id"] for quake in first["features"]] + partner.ids(first["next"]) == [f"q{n}" for n in "543210"]


def test_a_page_takes_the_same_few_queries_however_long(partner, pacific, django_assert_num_queries):
    partner.get("quakes/")
    with django_assert_num_queries(2):
        partner.get("quakes/")


def test_csv_has_every_match_and_no_formula(partner, pacific):
    add_quake(id="odd", place="=1+1", mag=7)
    response = partner.get("quakes/", format="csv", minmagnitude=5, orderby="magnitude")
    rows = list(csv.DictReader(io.StringIO(response.getvalue().decode())))
    assert [row["id"] for row in rows] == ["odd", "fiji", "napa"]
    assert (rows[0]["place"], rows[2]["lon"], rows[2]["cdi_predicted"]) == ("'=1+1", "-122.0", "6.1")


def test_an_etag_saves_the_download_until_something_changes(partner, pacific):
    unchanged = {"If-None-Match": partner.get("quakes/")["ETag"]}
    assert partner.get("quakes/", unchanged).status_code == 304
    add_quake(id="napa", mag=5.1)
    assert partner.get("quakes/", unchanged).status_code == 200


def test_an_old_id_still_resolves_and_a_deleted_one_says_so(partner):
    add_quake(id="smi:agency/1")
    add_quake(id="ci2", other_ids=("smi:agency/1",))
    quake = partner.read("/api/v1/quakes/smi:agency/1/")
    assert (quake["id"], quake["properties"]["ids"]) == ("ci2", ["ci2", "smi:agency/1"])
    add_quake(id="ci2", status="deleted")
    assert faults(partner.get("quakes/ci2/"), 410) == faults(partner.get("quakes/ci3/"), 404) == [None]
    assert faults(partner.get("earthquakes/"), 404) == faults(partner.get("quakes/a%0Ab/"), 404) == [None]


def test_a_quakes_history_features_and_cells(partner):
    quake = add_quake()
    assert partner.read("quakes/nc1/features/") == {"as_of": None, "features": None}
    assert partner.read("quakes/nc1/cells/")["features"] == []
    assess([quake], 0.2, cdi=5), assess([quake], 0.7, cdi=6), assess([add_quake(id="other")], 0.1)
    Features.objects.create(quake=quake, as_of=at(5), values=[None, *range(44)])

    assert [row["cdi_predicted"] for row in partner.all("quakes/nc1/assessments/")] == [5, 6]
    assert [partner.read("quakes/nc1/features/")["features"][name] for name in ("f1", "f45")] == [None, 43]
    cells = partner.read("quakes/nc1/cells/")["features"]
    assert max(cell["properties"]["intensity"] for cell in cells) == pytest.approx(6, abs=0.7)


def test_a_cell_on_the_antimeridian_is_cut_in_two():
    west, east = (ring for [ring] in outline(179.5, 0, 180.5, 1)["coordinates"])
    assert ({lon for lon, _ in west}, {lon for lon, _ in east}) == ({179.5, 180}, {-180, -179.5})
    assert outline(181, 0, 182, 1)["coordinates"][0][0] == [-179, 0]
