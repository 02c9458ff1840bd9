from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import IntegrityError, connection
from django.db.models import Count
from django.urls import reverse
from django.utils import timezone

from annotation.filling import add_records, refresh_statistics
from annotation.models import Campaign, Item, Lease, Seat, Vote
from tests.annotation.helpers import Labeller, make_campaign, record

pytestmark = pytest.mark.django_db


def expire_leases():
    Lease.objects.update(expires_at=timezone.now() - timedelta(seconds=1))


@pytest.mark.django_db(transaction=True)
def test_twenty_concurrent_clients_leave_three_votes_from_three_people_on_each_item(team, monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", None)
    campaign = make_campaign(2000)
    refresh_statistics()

    def work(person):
        try:
            posts = person.hand()
            while posts:
                reply = person.post(*({"item": post["id"], "action": "damage"} for post in posts)).json()
                assert not reply["refused"]
                posts = reply["posts"]
        finally:
            connection.close()

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(work, team(campaign, 20)))

    tally = campaign.items.annotate(votes_cast=Count("votes"), people=Count("votes__annotator", distinct=True))
    assert Counter(tally.values_list("votes_cast", "people", "state")) == {(3, 3, "settled"): 2000}
    assert Vote.objects.values("annotator").distinct().count() == 20


def test_a_post_stays_queued_until_three_different_people_have_answered(team):
    *three, fourth = team(make_campaign(1), 4)
    assert [person.finish() for person in three] == [["post 0"]] * 3
    assert fourth.hand() == []
    assert fourth.answer("post 0", "damage")["refused"]
    assert Vote.objects.count() == 3


def test_the_database_refuses_a_second_vote_from_one_person():
    make_campaign([record("post", votes=["damage"])])
    vote = Vote.objects.get()
    with pytest.raises(IntegrityError):
        Vote.objects.create(item=vote.item, annotator=vote.annotator, label="no_damage")


def test_leases_keep_people_apart_and_last_across_a_reload(team):
    first, second = team(make_campaign(5, votes_per_item=1), 2)
    assert first.texts() == ["post 0", "post 1", "post 2"]
    assert second.texts() == ["post 3", "post 4"]
    assert first.texts() == ["post 0", "post 1", "post 2"]


def test_posts_left_by_someone_who_quit_go_to_the_others(team):
    quitter, other = team(make_campaign(6, votes_per_item=1), 2)
    quitter.hand()
    assert other.finish() == ["post 3", "post 4", "post 5"]
    assert "3 posts are with other annotators" in other.why_empty()
    expire_leases()
    assert other.finish() == ["post 0", "post 1", "post 2"]


def test_a_late_vote_counts_unless_its_place_has_been_taken(team):
    slow, other = team(make_campaign(2, votes_per_item=1), 2)
    slow.hand()
    expire_leases()
    assert not slow.answer("post 0", "damage")["refused"]
    expire_leases()
    assert other.texts() == ["post 1"]
    assert "went to someone else" in slow.answer("post 1", "damage")["refused"][0]["reason"]
    assert other.finish() == ["post 1"]


def test_an_empty_queue_says_why(team):
    campaign = make_campaign(0, votes_per_item=2)
    first, second = team(campaign, 2)
    assert first.why_empty() == "This campaign has no posts yet."
    add_records(campaign, [record("one"), record("two")], "")
    first.finish(lambda text: "skip" if text == "one" else "damage")
    assert first.why_empty() == "You skipped 1 post. 1 post has your vote and is waiting for other annotators."
    first.client.post(reverse("annotation:unskip", args=[campaign.pk]))
    assert first.finish() == ["one"]
    second.finish()
    assert first.why_empty().startswith("No post needs another vote")
    Campaign.objects.update(is_archived=True)
    assert first.why_empty() == "This campaign has been archived."


def test_near_duplicates_are_offered_once_and_share_the_label(team):
    texts = ["The bridge is down!", "RT @ann: the bridge is down https://t.co/x", "The bridge is open"]
    campaign = make_campaign([record(text) for text in texts], votes_per_item=1)
    (person,) = team(campaign, 1)
    assert sorted(person.finish(lambda text: "damage" if "down" in text else "no_damage")) == [texts[0], texts[2]]
    add_records(campaign, [record("THE BRIDGE IS DOWN")], "")
    assert person.hand() == []
    assert list(campaign.items.filter(state="copy").values_list("label", flat=True)) == ["damage", "damage"]


def test_random_order_is_not_the_order_of_the_file(team):
    texts = [f"post {n}" for n in range(20)]
    seen = team(make_campaign([record(text) for text in texts]), 1)[0].finish()
    assert sorted(seen) == sorted(texts)
    assert seen != texts


def test_someone_far_ahead_searches_from_a_bookmark_and_still_gets_new_posts(team):
    campaign = make_campaign(20)
    (person,) = team(campaign, 1)
    for n in range(10):
        person.answer(f"post {n}", "damage")
    assert Seat.objects.get().bookmark <= campaign.items.get(text="post 5").priority
    add_records(campaign, [record("urgent", priority=5)], "")
    assert "urgent" in person.finish()


def test_gold_posts_are_mixed_in_for_everyone(team):
    campaign = make_campaign(12, votes_per_item=1)
    add_records(campaign, [record("gold", label="damage", is_gold=True)], "")
    first, second = team(campaign, 2)
    assert first.finish(lambda text: "no_damage").index("gold") == 9
    assert second.finish() == ["gold"]
    assert campaign.items.get(text="gold").label == "damage"


def test_annotators_see_neither_votes_nor_labels_nor_the_guess(team):
    campaign = make_campaign([record("open", votes=["damage"] * 2), record("gold", label="damage", is_gold=True)])
    (person,) = team(campaign, 1)

    def everything_shown():
        page = person.client.get(reverse("annotation:label", args=[campaign.pk]))
        progress = person.client.get(reverse("annotation:progress", args=[campaign.pk]))
        return page.context["start"], person.post().json(), progress.json()

    Item.objects.update(guess="damage")
    before = everything_shown()
    Vote.objects.update(label="not_relevant")
    Item.objects.update(guess="no_damage", label="not_relevant")
    assert everything_shown() == before
    assert [set(post) for post in person.hand()] == [{"id", "text", "event", "lang"}] * 2

    pages = [reverse(f"annotation:{name}", args=[campaign.pk]) for name in ("quality", "items", "disputes")]
    pages += [Item.objects.first().get_absolute_url(), reverse("campaigns:export", args=[campaign.pk, "csv"])]
    assert {person.client.get(page).status_code for page in pages} == {403}


def test_a_campaign_with_members_is_closed_to_others(team, operator):
    campaign = make_campaign()
    member, outsider = team(campaign, 2)
    campaign.members.add(member.user)
    assert member.hand()
    assert outsider.post().status_code == 404
    assert campaign.name not in outsider.client.get("/annotate/").text
    assert Labeller(operator, campaign).post().status_code == 403
