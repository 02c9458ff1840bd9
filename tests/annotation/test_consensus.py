from collections import Counter

import pytest
from django.db import transaction
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from annotation.models import Label, Ruling
from tests.annotation.helpers import make_campaign, record

pytestmark = pytest.mark.django_db

SPLIT = ["damage", "no_damage", "not_relevant"]


@given(votes=st.lists(st.sampled_from(Label.values), max_size=7), wanted=st.integers(1, 5))
def test_a_majority_of_the_votes_wanted_decides(votes, wanted):
    with transaction.atomic():
        item = make_campaign([record("post", votes)], votes_per_item=wanted).items.get()
        transaction.set_rollback(True)
    winners = [label for label, count in Counter(votes).items() if count > max(wanted, len(votes)) / 2]
    assert item.label == "".join(winners)
    assert item.state == ("open" if len(votes) < wanted else "settled" if winners else "disputed")


def test_a_ruling_settles_a_split_and_leaves_the_votes_alone(client, adjudicator):
    campaign = make_campaign([record("first", SPLIT), record("agreed", ["damage"] * 3), record("second", SPLIT)])
    client.force_login(adjudicator)
    page = client.get(reverse("annotation:disputes", args=[campaign.pk]), follow=True)
    first = page.context["item"]
    assert (first.text, page.context["waiting"]) == ("first", 2)

    page = client.post(first.get_absolute_url(), {"label": "no_damage", "note": "A question"}, follow=True)
    first.refresh_from_db()
    assert (first.state, first.label, first.ruling.note) == ("settled", "no_damage", "A question")
    assert sorted(first.votes.values_list("label", flat=True)) == SPLIT

    second = page.context["item"]
    assert "Nothing to adjudicate" in client.post(second.get_absolute_url(), {"label": "leave_out"}, follow=True).text
    second.refresh_from_db()
    assert (second.text, second.state, second.label) == ("second", "settled", "")


def test_a_ruling_made_meanwhile_is_not_replaced_unseen(client, adjudicator):
    url = make_campaign([record("post", SPLIT)]).items.get().get_absolute_url()
    client.force_login(adjudicator)
    client.post(url, {"label": "damage"})
    assert "has just been ruled on" in client.post(url, {"label": "no_damage"}, follow=True).text
    assert Ruling.objects.get().label == "damage"
    client.post(url, {"label": "no_damage", "replaces": "True"})
    assert Ruling.objects.get().label == "no_damage"


def test_a_ruling_can_make_a_gold_post(client, adjudicator, team):
    campaign = make_campaign([record("post", SPLIT)])
    client.force_login(adjudicator)
    client.post(campaign.items.get().get_absolute_url(), {"label": "damage", "is_gold": "on"})
    assert team(campaign, 1)[0].finish() == ["post"]


def test_adjudicators_do_not_see_the_votes_of_a_post_that_they_may_yet_label(client, adjudicator):
    campaign = make_campaign([record("post", ["damage"] * 2)])
    client.force_login(adjudicator)
    for url in (campaign.items.get().get_absolute_url(), reverse("annotation:items", args=[campaign.pk])):
        page = client.get(url).text
        assert "other:0" not in page
        assert "pill damage" not in page
    assert not client.get(url, {"label": "damage"}).context["items"]


def test_the_list_pages_by_cursor_without_counting(client, adjudicator, django_assert_max_num_queries):
    campaign = make_campaign([record(f"post {n}", SPLIT) for n in range(120)])
    client.force_login(adjudicator)
    seen, after = [], ""
    while after is not None:
        with django_assert_max_num_queries(8) as queries:
            page = client.get(reverse("annotation:items", args=[campaign.pk]), {"after": after})
        assert not [query for query in queries if "COUNT(" in query["sql"] or "OFFSET" in query["sql"]]
        seen += [item.text for item in page.context["items"]]
        after = page.context["after"]
    assert seen == [f"post {n}" for n in range(120)]
