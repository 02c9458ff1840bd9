import pytest

from annotation.consensus import rule
from annotation.erasure import erase
from annotation.models import Annotator, Item, Snapshot
from annotation.snapshots import read_snapshot, take_snapshot
from modeling.errors import TooLittleDataError, UserError
from tests.annotation.helpers import make_campaign, record

pytestmark = pytest.mark.django_db


def labelled(count):
    return [record(f"wall {n} is down", label="damage", event="Napa", lang="en") for n in range(count)]


def test_a_random_share_is_set_aside_whichever_campaign_holds_its_copies():
    make_campaign(labelled(500), evaluation_percent=20)
    copies = [record(f"RT @ann: Wall {n} is down!", label="damage", event="Sonoma") for n in range(500)]
    make_campaign(copies, name="Copies", evaluation_percent=0)
    training, evaluation = read_snapshot(take_snapshot())
    assert len(training) + len(evaluation) == 1000
    assert 160 <= len(evaluation) <= 240
    walls = [set(side["text"].str.extract(r"(\d+)")[0]) for side in (training, evaluation)]
    assert not walls[0] & walls[1]


def test_a_snapshot_outlasts_later_rulings_and_is_named_by_its_content():
    campaign = make_campaign([*labelled(1), record("unlabelled")], evaluation_percent=0)
    snapshot = take_snapshot()
    assert take_snapshot() == snapshot
    rule(campaign.items.get(label="damage"), Annotator.objects.create(name="judge"), "no_damage")
    assert take_snapshot().digest != snapshot.digest
    training, _ = read_snapshot(Snapshot.objects.get(digest=snapshot.digest))
    assert training.to_dict("records") == [{"text": "wall 0 is down", "label": "damage", "event": "Napa", "lang": "en"}]


def test_a_snapshot_cannot_be_changed_unnoticed():
    make_campaign(labelled(3))
    snapshot = take_snapshot()
    with pytest.raises(TypeError):
        snapshot.save()
    Snapshot.objects.update(rows=snapshot.rows[1:])
    with pytest.raises(UserError, match="altered"):
        read_snapshot(Snapshot.objects.get())


def test_a_snapshot_holds_no_text_so_erasure_reaches_it():
    make_campaign(labelled(2), evaluation_percent=0)
    snapshot = take_snapshot()
    erase(Item.objects.filter(text="wall 0 is down"))
    assert "wall" not in str(snapshot.rows)
    assert read_snapshot(snapshot)[0]["text"].tolist() == ["wall 1 is down"]


def test_nothing_labelled_is_too_little():
    make_campaign(3)
    with pytest.raises(TooLittleDataError):
        take_snapshot()
