import pytest
from django.db.models import ProtectedError

from annotation.answers import RECENT
from annotation.models import Annotator, Campaign, Flag, Item, Vote
from annotation.records import VoteRecord
from tests.annotation.helpers import Labeller, make_campaign, record

pytestmark = pytest.mark.django_db


def test_a_vote_records_its_time_and_guidelines_and_may_be_sent_twice(team):
    (person,) = team(make_campaign(), 1)
    for _ in range(2):
        assert not person.answer("post 0", "damage", seconds=3.5, guidelines_version=2)["refused"]
    assert list(Vote.objects.values_list("label", "seconds", "guidelines_version")) == [("damage", 3.5, 2)]


def test_only_recent_votes_can_be_revised(team):
    campaign = make_campaign(RECENT + 1, votes_per_item=1)
    (person,) = team(campaign, 1)
    person.finish()
    assert not person.answer("post 1", "no_damage")["refused"]
    assert person.answer("post 0", "no_damage")["refused"]
    assert person.answer("post 0", "undo")["refused"]
    assert list(campaign.items.filter(label="no_damage").values_list("text", flat=True)) == ["post 1"]


@pytest.mark.parametrize("action", ["damage", "skip", "flag"])
def test_undo_hands_the_post_back(team, action):
    campaign = make_campaign(1, votes_per_item=1)
    person, other = team(campaign, 2)
    assert person.answer("post 0", action)["posts"] == []
    assert [post["text"] for post in person.answer("post 0", "undo")["posts"]] == ["post 0"]
    assert campaign.items.values_list("state", "label").get() == ("open", "")
    assert other.hand() == []


def test_a_post_undone_and_left_reaches_someone_who_had_passed_it(team):
    first, second = team(make_campaign(1, votes_per_item=1), 2)
    first.finish()
    assert second.hand() == []
    first.answer("post 0", "undo")
    first.answer("post 0", "skip")
    assert second.texts() == ["post 0"]


def test_a_flag_takes_the_post_to_the_adjudicators(team):
    campaign = make_campaign(1)
    first, second = team(campaign, 2)
    second.hand()
    first.answer("post 0", "flag", note="Sarcasm?")
    assert Flag.objects.get().note == "Sarcasm?"
    assert campaign.items.get().state == "disputed"
    assert second.hand() == []


@pytest.mark.parametrize(
    "answer",
    [{"action": "maybe"}, {"item": "x"}, {"item": 2**70}, {"seconds": -1}, {"note": "\0"}, {"note": "x" * 1001}],
)
def test_a_faulty_answer_is_a_bad_request(team, answer):
    (person,) = team(make_campaign(1), 1)
    assert person.post({"item": person.hand()[0]["id"], "action": "flag", **answer}).status_code == 400


@pytest.mark.parametrize("body", ["", "[]", '{"user": 1}', '{"user": 1, "answers": [1]}', '{"user": 1, "answers": 1}'])
def test_a_faulty_body_is_a_bad_request(team, body):
    (person,) = team(make_campaign(1), 1)
    assert person.client.post(person.url, body, "application/json").status_code == 400


def test_answers_are_not_saved_under_someone_who_logged_in_since(team):
    first, second = team(make_campaign(1), 2)
    item = first.hand()[0]["id"]
    first.client.force_login(second.user)
    assert first.post({"item": item, "action": "damage"}).status_code == 403


def test_another_campaigns_post_takes_no_vote(team):
    (person,) = team(make_campaign(1), 1)
    foreign = make_campaign(1, name="Other").items.get()
    assert person.post({"item": foreign.pk, "action": "damage"}).json()["refused"]


def test_imported_votes_under_a_users_name_are_theirs(annotator):
    voted = record("voted")
    voted.votes = (VoteRecord(annotator=annotator.username, label="damage"),)
    assert Labeller(annotator, make_campaign([voted, record("new")])).texts() == ["new"]


def test_no_vote_is_lost_with_its_author_or_its_campaign(team):
    campaign = make_campaign(2)
    leaver, stayer = team(campaign, 2)
    leaver.finish()
    leaver.user.is_active = False
    leaver.user.save()
    assert leaver.post().status_code == 302
    leaver.user.delete()
    Campaign.objects.update(is_archived=True)
    assert "archived" in stayer.answer("post 0", "damage")["refused"][0]["reason"]
    for model in (Campaign, Item, Annotator):
        with pytest.raises(ProtectedError):
            model.objects.all().delete()
    assert list(Vote.objects.values_list("annotator__name", flat=True)) == ["person0"] * 2


def test_saving_a_vote_and_dealing_takes_a_fixed_number_of_queries(team, django_assert_max_num_queries):
    (person,) = team(make_campaign(50), 1)
    item = person.hand()[0]["id"]
    with django_assert_max_num_queries(11):
        person.post({"item": item, "action": "damage"})
