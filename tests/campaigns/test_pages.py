import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.models import Campaign, Item
from quakeapp.posts.models import Post
from tests.annotation.helpers import Labeller, make_campaign, record
from tests.factories import add_posts, add_quake, post_record

SETTINGS = {"name": "Santa Rosa", "votes_per_item": 3, "order": "random", "evaluation_percent": 10, "guidelines": "v1"}


@pytest.fixture
def create(client, admin):
    client.force_login(admin)
    return lambda **fields: client.post(reverse("campaigns:create"), SETTINGS | fields, follow=True)


def texts():
    return sorted(Item.objects.values_list("text", flat=True))


def test_a_campaign_takes_the_posts_of_a_quakes_aftermath(create, annotator):
    add_quake()
    minutes = {"before": -1, "during": 1, "two days on": 48 * 60, "four days on": 96 * 60}
    add_posts([*(post_record(minute, text=text) for text, minute in minutes.items()), post_record(2, text="")])
    assert "Added 2 posts" in create(source="quake", quake="nc1", members=[annotator.pk]).text
    assert texts() == ["during", "two days on"]
    assert Labeller(annotator, Campaign.objects.get()).hand()[0]["event"] == "M 5.0 Santa Rosa, CA, 1 March 2026"


def test_a_search_is_sampled_and_more_can_be_added(create, client):
    add_posts([post_record(text=text) for text in ("Roof down", "roof gone", "100% fine", "Wall cracked")])
    search = {"source": "search", "words": "roof, %", "since": "2026-03-01", "until": "2026-03-01", "limit": 2}
    create(**search)
    assert len(texts()) == 2
    client.post(reverse("campaigns:add", args=[Campaign.objects.get().pk]), search)
    assert texts() == ["100% fine", "Roof down", "roof gone"]


def test_an_upload_reports_its_faulty_rows(create):
    page = create(source="file", file=SimpleUploadedFile("a.csv", b"text,label\nRoof down,\nFelt it,maybe\n"))
    assert "a.csv, line 3" in page.text
    assert "Added 1 posts, updated 0, skipped 0 and rejected 1." in page.text


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"source": "quake", "quake": "nope"}, "Give the id of a stored quake"),
        ({"source": "search", "words": "nothing"}, "No stored post with text matches"),
        ({"source": "file"}, "Choose a file"),
        ({"source": "file", "file": SimpleUploadedFile("a.csv", b"a,b\n1,2\n")}, "a.csv has no text column"),
    ],
)
def test_a_source_without_posts_makes_no_campaign(create, fields, message):
    assert message in create(**fields).text
    assert not Campaign.objects.exists()


def test_changed_guidelines_are_a_new_version_and_more_votes_reopen_posts(client, admin, annotator):
    campaign = make_campaign([record("post", ["damage"] * 3)])
    person = Labeller(annotator, campaign)
    assert person.hand() == []
    client.force_login(admin)
    for votes in (3, 4):
        client.post(reverse("campaigns:edit", args=[campaign.pk]), SETTINGS | {"votes_per_item": votes})
    default, revised = campaign.guidelines.all()
    assert (default.version, revised.version, revised.text) == (1, 2, "v1")
    assert "Hearsay" in default.html()
    assert person.texts() == ["post"]


def test_the_download_streams_the_filtered_posts_in_one_query(client, admin, django_assert_num_queries):
    campaign = make_campaign([record(f"post {n}", label="damage" if n % 10 else "") for n in range(2500)])
    client.force_login(admin)
    response = client.get(reverse("campaigns:export", args=[campaign.pk, "jsonl"]), {"label": "damage"})
    with django_assert_num_queries(1):
        assert len(b"".join(response.streaming_content).splitlines()) == 2250
    assert response["Content-Disposition"] == 'attachment; filename="santa-rosa.jsonl"'


def test_an_operator_sends_a_post_to_the_front_of_the_queue(client, operator, annotator):
    quake = add_quake()
    add_posts([post_record(text="first"), post_record(text="second")])
    client.force_login(operator)
    for text in ("first", "second", "first"):
        fields = {"post": Post.objects.get(text=text).pk, "quake": quake.pk, "next": "/quakes/nc1/"}
        assert client.post(reverse("campaigns:send"), fields).url == "/quakes/nc1/"
    assert Labeller(annotator, Campaign.objects.get()).texts() == ["second", "first"]
    assert client.post(reverse("campaigns:send"), {"post": "x", "next": "https://example.org/"}).url == "/"


def test_only_admins_manage_campaigns_and_annotators_send_nothing(client, adjudicator):
    pk = make_campaign().pk
    client.force_login(adjudicator)
    urls = [reverse("campaigns:create"), reverse("campaigns:send")]
    urls += [reverse(f"campaigns:{name}", args=[pk]) for name in ("add", "edit")]
    assert {client.post(url).status_code for url in urls} == {403}
