"""The layouts that `read_corpus` recognises. The samples are invented; tests of the real files are at the end."""

import json
import zipfile
from collections import Counter

import openpyxl
import pytest

from modeling.errors import UserError
from quakeapp.connectors.corpora import read_corpus


@pytest.fixture
def read(tmp_path):
    def read(content, name="corpus.csv", encoding="utf-8", **options):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding)
        return list(read_corpus(path, **options))

    return read


def votes(record):
    return [(vote.annotator, vote.label) for vote in record.votes]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plain_table_is_read_whatever_its_byte_order_mark(read, encoding):
    (record,) = read("ID;Text;Event;Label\n007;Se cayó el puente;Ponce;No Damage\n", encoding=encoding)
    assert (record.id, record.text, record.event, record.label) == ("007", "Se cayó el puente", "Ponce", "no_damage")


def test_a_workbook_is_read(tmp_path):
    book = openpyxl.Workbook()
    for row in (["id", "text", "label", "gold"], [1, "Roof down", "damage", True], [2, "Unsure", None, None]):
        book.active.append(row)
    book.save(tmp_path / "corpus.xlsx")
    records = read_corpus(tmp_path / "corpus.xlsx")
    assert [(each.id, each.label, each.is_gold) for each in records] == [("1", "damage", True), ("2", "", False)]


def test_faulty_rows_are_named_and_the_rest_are_read(read):
    faults = {}
    table = "id,text,label,gold\n1,a,2,\n2,b,,yes\n7.2E+17,c,,\n4,d,damage,\n"
    assert [record.text for record in read(table, reject=faults.__setitem__)] == ["d"]
    assert faults == {
        2: "the label '2' is not one of damage, no_damage, not_relevant",
        3: "a gold post needs a label",
        4: "a spreadsheet has rounded the id 7.2E+17; save the column as text, or delete it",
    }


def test_a_table_without_text_is_refused_with_its_columns(read):
    with pytest.raises(UserError, match="no text column; its columns are: id, words"):
        read("id,words\n1,a\n")


def test_crisislex_is_mapped_to_our_classes(read):
    table = (
        "Tweet ID, Tweet Text, Information Source, Information Type, Informativeness\n"
        '"1","Two hurt &amp; one missing",Eyewitness,Affected individuals,Related and informative\n'
        '"2","Be safe",Outsiders,Sympathy and support,Related - but not informative\n'
        '"3","Our road is shut",Media,Infrastructure and utilities,Not related\n'
        '"4","???",Not labeled,Not labeled,Not applicable\n'
    )
    records = read(table, "2030_Ponce_earthquake-tweets_labeled.csv")
    assert [record.label for record in records] == ["damage", "no_damage", "not_relevant"]
    first = records[0]
    assert (first.text, first.event, first.source) == ("Two hurt & one missing", "2030 Ponce earthquake", "Eyewitness")


def test_idrisi_takes_its_event_from_its_folder(read):
    line = {"tweet_id": "1", "text": "Families moved out", "humAID_class": "displaced_people_and_evacuations"}
    (record,) = read(line, "ponce_earthquake_2030/dev.jsonl")
    assert (record.id, record.event, record.label) == ("1", "2030 Ponce earthquake", "no_damage")


def test_a_doccano_file_keeps_the_source_id(read):
    (record,) = read({"id": 9, "text": "Roof down", "external_id": "abc12345", "label": ["damage"]}, "all.jsonl")
    assert (record.id, record.label) == ("abc12345", "damage")


def test_a_doccano_download_gives_each_members_votes(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        for name, label in {"ann": "damage", "ben": "damage", "cho": "no damage", "dev": ""}.items():
            archive.writestr(f"{name}.csv", f"id,text,label,Comments\n1,Roof down,{label},\n")
        archive.writestr("idle.jsonl", "\n")
    (record,) = read_corpus(tmp_path / "export.zip")
    assert votes(record) == [("doccano:ann", "damage"), ("doccano:ben", "damage"), ("doccano:cho", "no_damage")]
    assert record.label == "damage"


def test_label_studio_json_gives_votes_without_the_cancelled_ones(read):
    def annotation(person, choice, **more):
        return {"completed_by": person, "result": [{"value": {"choices": [choice]}}], "lead_time": 4.5, **more}

    annotations = [annotation(1, "Damage"), annotation(2, "No damage"), annotation(3, "Damage", was_cancelled=True)]
    (record,) = read([{"id": 5, "data": {"text": "Roof down", "id": "abc"}, "annotations": annotations}], "tasks.json")
    assert votes(record) == [("label-studio:1", "damage"), ("label-studio:2", "no_damage")]
    assert (record.id, record.label, record.votes[0].seconds) == ("abc", "", 4.5)


def test_label_studio_csv_joins_the_rows_of_a_task(read):
    table = (
        "annotation_id,annotator,id,lead_time,sentiment,text\n"
        "1,1,5,2.0,Damage,Roof down\n2,1,6,1.0,Not relevant,Damage\n3,2,5,3.0,Damage,Roof down\n"
    )
    assert [(record.label, len(record.votes)) for record in read(table)] == [("damage", 2), ("not_relevant", 1)]


@pytest.mark.parametrize(
    ("files", "rows", "skipped"),
    [("cresci/*", 5642, 0), ("crisislex-t26/*", 24_883, 1603), ("ecuador/*", 8360, 2), ("idrisi/*/*", 5765, 0)],
)
def test_every_row_of_the_published_corpora_is_accounted_for(shared_data, files, rows, skipped):
    counts = Counter()
    for path in (shared_data / "corpora").glob(files):
        records = list(read_corpus(path, skip=lambda: counts.update(["skipped"])))
        assert all(record.label and record.event for record in records)
        counts["kept"] += len(records)
    assert (counts.total(), counts["skipped"]) == (rows, skipped)
