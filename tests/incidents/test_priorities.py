import pytest

from modeling.geo import geonames
from quakeapp.incidents.priorities import find_town, posts_from, rank_towns
from quakeapp.incidents.review import reviewing
from tests.incidents.scene import COLLAPSE, incident_of, report_of, say, strike

pytestmark = pytest.mark.django_db


def town_id(name):
    towns = geonames.towns()
    return int(towns[(towns["name"] == name) & (towns["admin1"] == "CA")].index[0])


def by_name(incident):
    return rank_towns(incident).drop_duplicates("name").set_index("name")


def test_one_report_of_trapped_people_puts_a_town_on_top_until_it_is_closed(operator):
    incident = incident_of(strike())
    report = report_of(say("A family is stuck under their roof in Windsor", p_damage=0.2, tags=["trapped"]))
    assert by_name(incident).index[0] == "Windsor"
    with reviewing(report.pk, operator) as review:
        review.set_state("closed")
    assert by_name(incident).index[0] != "Windsor"


def test_copies_old_and_dismissed_reports_add_nothing(operator):
    say(old := "A wall fell on cars in Petaluma", minutes=-600)
    incident = incident_of(strike())
    say(old)
    say(COLLAPSE)
    say(f"RT @ann: {COLLAPSE}")
    with reviewing(report_of(say("The school in Windsor is in ruins")).pk, operator) as review:
        review.dismiss("untrue")
    towns = by_name(incident)
    assert towns.loc[towns["reports"] > 0, ["reports", "accounts"]].to_dict("index") == {
        "Sebastopol": {"reports": 1, "accounts": 1}
    }


def test_posts_count_for_their_geotag_or_else_their_profile_and_bulletins_for_nothing():
    incident = incident_of(strike())
    lives_there = {"home_town_id": town_id("Petaluma")}
    posts = [say("Shaking!", p_damage=0, home=lives_there), say("Wow", 6, p_damage=0, lat=38.2324, lon=-122.6367)]
    say("Shaking here too", p_damage=0, home=lives_there, lat=38.402, lon=-122.824)
    say("M6.0 at 10:00 UTC", p_damage=0, p_bulletin=0.9, lat=38.2324, lon=-122.6367)
    assert by_name(incident).loc[["Petaluma", "Sebastopol"], "posts"].tolist() == [2, 1]
    assert posts_from(incident, find_town(incident, f"town:{town_id('Petaluma')}"), 10) == posts[::-1]


def test_silence_is_noted_only_if_a_source_was_listening():
    incident = incident_of(strike())
    assert not by_name(incident)["not_heard_from"].any()
    say("Felt it", p_damage=0)
    assert by_name(incident).at["Santa Rosa", "not_heard_from"]


def test_a_cry_for_help_from_a_lightly_shaken_town_lifts_it_only_once_confirmed(operator):
    incident = incident_of(strike())
    report = report_of(say("Help, I am stuck in a lift in San Jose", tags=["trapped"]))
    assert report.is_pinned and by_name(incident).index[0] != "San Jose"
    with reviewing(report.pk, operator) as review:
        review.confirm()
    assert by_name(incident).index[0] == "San Jose"
