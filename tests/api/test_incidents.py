import pytest

from quakeapp.assessment.models import Detection
from quakeapp.incidents.arranging import join
from quakeapp.incidents.review import reviewing
from tests.api.partner import Partner, faults
from tests.factories import add_quake, at
from tests.incidents.scene import AMATRICE, COLLAPSE, UNPLACED, incident_of, report_of, say, strike


def test_reports_keep_their_ids_and_show_their_review(partner, operator):
    strike(id="main")
    strike(minutes=3, id="after", mag=4, p_strong=0)
    placed, unplaced = report_of(say(COLLAPSE, tags=["collapse"])), report_of(say(UNPLACED))
    with reviewing(unplaced.pk, operator) as review:
        review.dismiss("untrue")

    first, second = partner.all("quakes/after/reports/")
    assert (first["id"], first["properties"]["place"], first["geometry"]["type"]) == (placed.pk, "Sebastopol", "Point")
    assert second == partner.read(f"reports/{unplaced.pk}/")
    assert [second["geometry"], *map(second["properties"].get, ["state", "verdict"])] == [None, "closed", "dismissed"]
    assert partner.ids("reports/", tag="collapse") == [placed.pk]
    assert partner.ids("reports/", verdict="dismissed", incident=placed.incident_id) == [unplaced.pk]
    assert partner.all("incidents/")[0]["properties"]["quakes"] == ["main", "after"]


def test_a_joined_incident_resolves_to_the_one_that_took_it_in(partner):
    kept, joined = incident_of(strike()), incident_of(strike(**AMATRICE))
    join(kept, joined, "operator")
    assert partner.ids("incidents/") == [partner.read(f"incidents/{joined.pk}/")["id"]] == [kept.pk]


@pytest.mark.parametrize("path", ["reports/", "quakes/main/reports/", "quakes/main/posts/", "changes/?posts=true"])
def test_only_the_text_scope_gives_texts_and_authors(partner, path):
    strike(id="main")
    say("The library fell, ring 707 555 0142", author="maria", permalink="https://example.org/maria/1")
    plain, full = (str(each.read(path)) for each in (partner, Partner("read", "text")))
    assert "p_damage" in plain and "library" not in plain and "maria" not in plain
    assert "The library fell, ring […]" in full and "maria" in full


def test_posts_are_those_of_the_aftermath_and_filter_by_label(partner):
    strike(id="main")
    say("Before it", minutes=-1)
    later, calm = say(COLLAPSE, minutes=9), say("All fine here", minutes=2, p_damage=0.1)
    assert partner.ids("quakes/main/posts/", limit=1) == [calm.pk, later.pk]
    assert partner.ids("quakes/main/posts/", label="damage") == [later.pk]


def test_detections_say_whether_a_quake_explains_them(partner):
    burst = {"started_at": at(0), "detected_at": at(1), "posts": 9, "mode": "live"}
    unconfirmed = Detection.objects.create(**burst)
    Detection.objects.create(**burst, lat=38, lon=-122, quake=add_quake())
    assert partner.ids("detections/", unconfirmed="true") == [unconfirmed.pk]
    assert [each["properties"]["quake"] for each in partner.all("detections/", unconfirmed="false")] == ["nc1"]
    assert faults(partner.get("detections/", unconfirmed="perhaps")) == ["unconfirmed"]
