"""What partners send: posts, texts to classify and corpora."""

import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Item
from modeling.text.resources import UnavailableError
from quakeapp.accounts.models import AuditEntry
from quakeapp.changes.models import Change
from quakeapp.posts.models import Coverage, Post
from tests.api.partner import Partner, faults
from tests.factories import add_posts, post_record

pytestmark = pytest.mark.django_db

POST = {"created_at": "2026-03-01T10:01:00Z", "text": "The wall came down"}


def test_a_batch_sent_twice_is_stored_once_even_under_a_renewed_token():
    listened = {"start": "2026-03-01T10:00:00", "end": "2026-03-01T10:05:00"}
    batch = {"posts": [POST, POST | {"id": 7, "user": "ana", "lat": 38, "lon": -122, "lang": "es-MX"}]}
    first, again = (Partner("submit").post("posts/", batch | {"listened": listened}).json() for _ in range(2))
    assert (first["added"], again["added"], again["skipped"]) == (2, 0, 2)
    assert Post.objects.values_list("author", "lat", "lang").get(external_id="7") == ("ana", 38, "es")
    assert Coverage.objects.get().source.name == "API: Agency"
    assert set(Change.objects.values_list("mode", flat=True)) == {"live"}


def test_a_backfill_is_not_live():
    Partner("submit").post("posts/", {"posts": [POST], "backfill": True})
    assert Change.objects.get().mode == "backfill"


def test_a_partner_can_delete_only_what_it_sent():
    add_posts([post_record(network="twitter", id="1")])
    partner = Partner("submit")
    partner.post("posts/", {"posts": [POST | {"id": "2"}]})
    receipt = partner.post("posts/", {"posts": [], "deleted": [{"id": "2"}, {"id": "1", "network": "twitter"}]})
    assert receipt.json()["deleted"] == 1
    partner.post("posts/", {"posts": [POST | {"id": "2"}]})
    assert list(Post.objects.exclude(text="").values_list("external_id", flat=True)) == ["1"]


def test_claiming_a_networks_post_gives_no_right_to_erase_it_or_its_reposts():
    add_posts([post_record(network="twitter", id="1"), post_record(network="twitter", id="3", repost_of="2")])
    claimed = [{"id": each, "network": "twitter"} for each in "12"]
    Partner("submit").post("posts/", {"posts": [POST | each for each in claimed], "deleted": claimed})
    assert Post.objects.get(text="").external_id == "2"


@pytest.mark.parametrize(
    ("wrong", "field"),
    [
        ({"created_at": "noon"}, "created_at"),
        ({"created_at": "2999-01-01T00:00:00Z"}, "created_at"),
        ({"text": "a\0b"}, "text"),
        ({"lat": 38}, "lon"),
        ({"lat": "nan", "lon": 0}, "lat"),
        ({"latitude": 38}, "latitude"),
    ],
)
def test_one_bad_post_is_named_and_nothing_is_stored(wrong, field):
    assert faults(Partner("submit").post("posts/", {"posts": [POST, POST | wrong]})) == [f"posts[1].{field}"]
    assert not Post.objects.exists()


def test_bodies_past_the_limits_or_not_json_are_refused():
    partner = Partner("submit", "classify")
    assert faults(partner.post("posts/", {"posts": [{}] * 5001})) == ["posts"]
    assert faults(partner.post("classify/", {"texts": ["a"] * 501})) == ["texts"]
    assert faults(partner.post("posts/", " " * 11 * 2**20), 413) == [None]
    assert faults(partner.post("posts/", "{")) == faults(partner.post("posts/", "[]")) == [None]


def test_texts_are_classified_in_order_by_the_active_model(starters):
    partner = Partner("classify", "read")
    texts = ["Crollate molte case a Modena dopo il terremoto, ci sono morti e feriti", "Buy cheap shoes online today"]
    answer = partner.post("classify/", {"texts": texts, "fast": True}).json()
    assert [result["label"] for result in answer["results"]] == ["damage", "not_relevant"]
    assert answer["results"][0]["places"] == ["Modena"]
    [card] = [model for model in partner.all("models/") if model["task"] == "damage"]
    assert (card["version"], card["card"]["task"]) == (answer["model_version"], "damage")


def test_a_missing_encoder_is_not_passed_off_as_an_answer(starters, monkeypatch):
    def fail(*arguments):
        raise UnavailableError("The encoder cannot be downloaded.")

    monkeypatch.setattr("modeling.damage.default.DefaultClassifier.final_scores", fail)
    assert faults(Partner("classify").post("classify/", {"texts": ["Crollo"]}), 503) == [None]


def upload(partner, content, **fields):
    return partner.client.post("/api/v1/corpus/import/", {"file": SimpleUploadedFile("mine.csv", content), **fields})


def test_a_corpus_goes_in_and_comes_out():
    partner = Partner("import_corpus", "export_corpus")
    table = b"id,text,label\n1,=The roof fell,damage\n2,All fine,no damage\n3,Hm,perhaps\n"
    report = upload(partner, table, campaign="Ours").json()
    assert (report["added"], report["rejected"]) == (2, 1)
    assert "line 4" in report["rejections"][0]

    exported = partner.get("corpus/export/", campaign="Ours").getvalue()
    rows = [(row["text"], row["label"]) for row in csv.DictReader(io.StringIO(exported.decode()))]
    assert rows == [("'=The roof fell", "damage"), ("All fine", "no_damage")]
    assert (upload(partner, exported).json()["added"], Item.objects.count()) == (0, 2)
    assert partner.get("corpus/export/", format="jsonl", ids_only=True).getvalue().count(b"\n") == 2
    assert AuditEntry.objects.filter(actor="Agency").count() == 4
    assert faults(partner.get("corpus/export/", campaign="Theirs")) == ["campaign"]
    assert faults(upload(partner, b"a,b\n1,2\n")) == ["file"]
