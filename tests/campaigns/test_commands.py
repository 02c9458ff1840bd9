import csv
import io
import json
from collections import Counter

import pytest
from django.core.management import call_command
from django.db import transaction
from hypothesis import example, given, settings
from hypothesis import strategies as st

from annotation.consensus import rule
from annotation.models import Annotator, Campaign, Item, Vote
from modeling.errors import UserError
from quakeapp.campaigns.files import export_lines, import_file
from quakeapp.connectors import values
from tests.annotation.helpers import Labeller, make_campaign, record

pytestmark = pytest.mark.django_db


def run(*arguments):
    call_command(*map(str, arguments), stdout=(output := io.StringIO()))
    return output.getvalue()


def imported(path, content, *options):
    path.write_text(content, newline="")
    return json.loads(run("import_corpus", path, "--json", *options))


def test_importing_twice_adds_nothing_and_a_new_label_keeps_its_origin(tmp_path):
    table = "id,text,label\n1,Roof down,damage\n2,Felt it,\n3,,\n"
    assert imported(tmp_path / "a.csv", table) == {"read": 3, "added": 2, "updated": 0, "skipped": 1, "rejected": 0}
    assert imported(tmp_path / "a.csv", table) == {"read": 3, "added": 0, "updated": 0, "skipped": 3, "rejected": 0}
    counts = imported(tmp_path / "b.csv", "id,text,label\n2,Felt it,no damage\n1,Another first row,\n")
    assert (counts["added"], counts["updated"]) == (1, 1)
    assert list(Item.objects.order_by("pk").values_list("label", "origin")) == [
        ("damage", "a.csv"),
        ("no_damage", "b.csv"),
        ("", "b.csv"),
    ]


def test_faults_fail_the_command_after_the_good_rows_are_stored(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("text,label\nRoof down,damage\nFelt it,maybe\n")
    with pytest.raises(UserError, match=r"(?s)Cannot read .*absent\.csv.*1 of 2 rows were rejected"):
        run("import_corpus", tmp_path / "absent.csv", tmp_path / "a.csv", "--campaign=Mine", "--event=Ponce")
    assert "a.csv, line 3: the label 'maybe'" in capsys.readouterr().err
    assert Item.objects.values_list("campaign__name", "event").get() == ("Mine", "Ponce")


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_export_then_import_loses_nothing(tmp_path, annotator, format):
    with transaction.atomic():
        records = [
            record("@ann the roof\nis down", ["damage"] * 4, id="007", event="Ponce", lang="en"),
            record("RT @ben: the roof is down"),
            record("=1+1 &amp; so on", label="not_relevant", is_gold=True),
            record("ruled", ["damage", "no_damage"], label="damage"),
            record("flagged"),
            record("untouched"),
        ]
        campaign = make_campaign(records, votes_per_item=5, evaluation_percent=50)
        person = Labeller(annotator, campaign)
        person.answer("@ann the roof\nis down", "no_damage", seconds=1.25, guidelines_version=2)
        person.answer("flagged", "flag", note='Is it "irony"?')
        rule(campaign.items.get(text="ruled"), Annotator.objects.create(name="judge"), "no_damage", "A question")
        before = run("export_corpus", f"--format={format}")
        assert imported(tmp_path / "corpus", before)["skipped"] == 6
        transaction.set_rollback(True)

    assert not Campaign.objects.exists()
    assert imported(tmp_path / "corpus", before)["added"] == 6
    assert run("export_corpus", f"--format={format}") == before
    assert Vote.objects.count() == 7


@settings(max_examples=15)
@given(st.lists(st.text("'\"=@-,;\r\n\t aé&", min_size=1).map(values.text).filter(bool), min_size=1))
@example(["'=a", "=a", "'a", "a\r\nb", "NULL"])
def test_any_text_survives_a_spreadsheet_safe_export(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("export") / "corpus.csv"
    with transaction.atomic():
        campaign = make_campaign([record(text) for text in texts])
        path.write_text("".join(export_lines(campaign.items.all(), "csv", ids_only=False)), newline="")
        import_file(path, Counter(), pytest.fail, "Again")
        again = list(Item.objects.filter(campaign__name="Again").order_by("pk").values_list("text"))
        assert again == list(campaign.items.order_by("pk").values_list("text"))
        transaction.set_rollback(True)
    with path.open(newline="") as file:
        assert not [row for row in csv.DictReader(file) if row["text"].startswith(("=", "@", "-"))]


def test_a_label_typed_into_an_export_is_imported(tmp_path):
    make_campaign([record("Roof down")])
    imported(tmp_path / "a.csv", run("export_corpus").replace("Roof down,,,", "Roof down,,damage,"))
    assert Item.objects.get().label == "damage"


def test_the_publishable_export_has_only_ids_and_labels():
    make_campaign([record("Roof down", id="11", label="damage"), record("Felt it", id="12")])
    assert run("export_corpus", "--ids-only").split() == ["id,label", "11,damage"]


def test_an_unknown_campaign_is_refused_with_the_known_ones():
    make_campaign(1)
    with pytest.raises(UserError, match="there are: Santa Rosa"):
        run("export_corpus", "--campaign=Napa")
