import pytest

from modeling.geo.borders import locate
from modeling.geo.geonames import countries, regions, towns


@pytest.mark.parametrize(
    ("lat", "lon", "country"),
    [
        (38.3, -122.3, "US"),
        (-5.8, -75.3, "PE"),
        (18.2, -66.5, "PR"),
        pytest.param(-29.5, 28.2, "LS", id="an enclave"),
        pytest.param(67, -178, "RU", id="past the antimeridian"),
        pytest.param(-80, 20, "AQ", id="around the pole"),
        pytest.param(42.6, 20.9, "XK", id="no ISO number"),
        pytest.param(-22, 17, "NA", id="a code that reads as missing"),
    ],
)
def test_a_point_on_land_is_in_its_country(lat, lon, country):
    assert locate(lat, lon).iloc[0].tolist() == [country, 0]


def test_a_point_at_sea_belongs_to_the_nearest_country():
    found = locate([17.5, 38.3, 65], [-66.6, 143.5, 0])
    assert found["country"].tolist()[:2] == ["PR", "JP"]
    assert found["offshore_km"].tolist()[:2] == pytest.approx([53, 170], abs=15)
    # Russia's outline crosses the antimeridian at this latitude, and must not be drawn the long way round.
    assert found.at[2, "offshore_km"] > 300


def test_no_points_give_no_rows():
    assert locate([], []).empty


def test_towns_regions_and_countries_refer_to_each_other():
    napa = towns().loc[5376095]
    assert (napa["name"], napa["timezone"]) == ("Napa", "America/Los_Angeles")
    assert regions()[napa["country"], napa["admin1"]] == "California"
    assert set(countries().at["PE", "neighbours"]) == {"BO", "BR", "CL", "CO", "EC"}
    assert towns()["country"].isin(countries().index).all()
