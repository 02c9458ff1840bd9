import pytest

from quakeapp.assessment.catching_up import catch_up
from quakeapp.assessment.scale import numeral, tenths
from quakeapp.console.activity import activity
from quakeapp.console.models import WarningCentre
from quakeapp.posts.models import Post
from quakeapp.quakes.store import store_quakes
from tests.factories import ORIGIN, add_posts, add_quake, at, post_record, quake_record, witnesses

pytestmark = pytest.mark.usefixtures("starters")

DAMAGE = "Building collapsed in Santa Rosa after the earthquake, several people injured"


@pytest.fixture
def console(client, operator):
    client.force_login(operator)
    return client


def test_the_page_opens_by_any_of_the_quakes_ids_with_damage_first(console, django_assert_max_num_queries):
    add_quake(other_ids=("us9",))
    add_posts([*witnesses(30), post_record(9, text=DAMAGE), post_record(10, text=f"RT @news: {DAMAGE}")])
    catch_up()
    with django_assert_max_num_queries(40):
        response = console.get("/quakes/us9/")
    texts = [post.text for post in response.context["known"].telling_posts]
    assert DAMAGE in texts[0] and sum(DAMAGE in text for text in texts) == 1
    assert "F45" in response.text and "No damage mentioned" in response.text
    assert console.get("/quakes/unknown/").status_code == 404


def test_an_earlier_minute_shows_only_what_was_known_then(console):
    add_posts(witnesses(10, minutes=10))
    for minute, news in {2: {"mag": 4.6}, 8: {"mag": 5.0}, 20: {"has_intensity": True, "cdi": 6.1, "felt": 40}}.items():
        store_quakes([quake_record(**news)], "replay", at(minute))
        catch_up()
    early, late = (console.get(f"/quakes/nc1/?minute={minute}").context["known"] for minute in (5, 30))
    assert (early.origin.mag, early.assessment.as_of, early.usgs, len(early.telling_posts)) == (4.6, at(2), None, 5)
    assert (late.origin.mag, late.assessment.as_of, late.usgs.cdi_usgs) == (5.0, at(8), 6.1)
    assert "No prediction had been issued" in console.get("/quakes/nc1/?minute=1").text


def test_minutes_without_coverage_are_gaps_and_not_zeros():
    add_posts([post_record(minute + 0.5, text="") for minute in (-3, -2, -1, 0, 0.2)], listening=(-3, 2))
    chart = activity(ORIGIN, at(4))
    assert chart["series"]["unclassed"][-8:] == [None, 1, 1, 1, 2, 0, None, None]
    assert (chart["baseline"], chart["total"]) == (1, 2)


def test_only_a_coastal_quake_points_to_the_tsunami_warning_centre(console):
    WarningCentre.objects.create(name="Our centre", url="https://example.org/tsunami")
    coastal, inland = add_quake(), add_quake(id="ok1", lat=36.0, lon=-97.0)
    assert "https://example.org/tsunami" in console.get(coastal.get_absolute_url()).text
    assert "tsunami" not in console.get(inland.get_absolute_url()).text.lower()


def test_the_map_leaves_out_a_bulletins_geotag(console):
    add_quake()
    bulletin = "USGS reports a M5.0 earthquake 3km NW of Santa Rosa, CA at 10:00:00 UTC, depth 9.0 km"
    add_posts([post_record(text=bulletin, lat=38.44, lon=-122.71), post_record(text=DAMAGE, lat=38.5, lon=-122.7)])
    catch_up()
    layers = console.get("/quakes/nc1/layers/").json()
    assert layers["geotags"] == [[38.5, -122.7, True, DAMAGE]]
    assert layers["cells"] and "Santa Rosa" in layers["exposure"]


def test_posts_are_searched_by_word_class_tag_and_photo(console):
    add_posts(
        [
            post_record(1, id="felt", text="Qué TEMBLOR en Perú", media=("https://example.org/a.jpg",)),
            post_record(2, id="damage", text=DAMAGE, lat=1.0, lon=1.0),
            post_record(3, id="bare", text=""),
        ]
    )
    catch_up()
    for query, expected in {
        "": "damage felt",
        "q=peru+temblor": "felt",
        "label=damage": "damage",
        "tag=collapse": "damage",
        "photo=on": "felt",
        "geotag=no": "felt",
        "start=2026-03-01T10:01:30": "damage",
    }.items():
        assert [post.external_id for post in console.get(f"/posts/?{query}").context["posts"]] == expected.split()


def test_paging_through_posts_of_the_same_second_misses_none(console):
    add_posts([post_record(id=str(number)) for number in range(70)])
    first = console.get("/posts/").context
    second = console.get(f"/posts/?after={first['last'].pk}").context
    assert sorted(post.pk for post in first["posts"] + second["posts"]) == sorted(
        Post.objects.values_list("pk", flat=True)
    )


@pytest.mark.parametrize(("value", "shown"), [(7.46, "VII 7.4"), (7.5, "VIII 7.5"), (7.96, "VIII 8.0")])
def test_a_decimal_never_contradicts_its_numeral(value, shown):
    assert f"{numeral(value)} {tenths(value):.1f}" == shown
