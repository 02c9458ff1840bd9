import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from modeling.cards import read_card
from modeling.damage import SHIPPED
from modeling.damage.evaluation import protocol, tables
from modeling.errors import UserError
from quakeapp.posts.models import TextVector
from quakeapp.registry.models import ModelVersion

pytestmark = pytest.mark.django_db


def run(*arguments):
    out = io.StringIO()
    call_command(*map(str, arguments), stdout=out)
    return out.getvalue()


def classify(*arguments):
    return list(csv.DictReader(io.StringIO(run("classify", *arguments))))


def test_classify_answers_every_row_in_order(table):
    rows = classify(table(["id", "text"], ["b", "Crollata una casa a Bologna, due feriti"], ["=a", ""], ["b", "ciao"]))
    assert list(rows[0]) == ["id", "label", "p_damage", "p_no_damage", "p_not_relevant", "places"]
    assert [row["id"] for row in rows] == ["b", "'=a", "b"]
    assert (rows[0]["label"], rows[0]["places"]) == ("damage", "Bologna")


def test_classify_numbers_rows_and_marks_other_languages(table):
    rows = classify(table(["text"], ["Strong earthquake here"], ["Un séisme a détruit notre maison"]), "--details")
    assert [(row["id"], row["evaluated_language"]) for row in rows] == [("1", "True"), ("2", "False")]


def test_classify_gives_only_a_header_for_no_rows(table):
    assert run("classify", table(["text"])).split() == ["id,label,p_damage,p_no_damage,p_not_relevant,places"]


def test_classify_needs_a_text_column(table):
    with pytest.raises(UserError, match="no text column"):
        classify(table(["id", "when"], ["1", "today"]))


def test_classify_counts_an_empty_post_as_a_row(table):
    assert [row["id"] for row in classify(table(["text"], ["Temblor"], [""], ["Scossa"]))] == ["1", "2", "3"]


@pytest.mark.parametrize("bad", [["en", "x" * 100_001], ["en", "x" * 200_000], ["en", "one", "too many"]])
def test_classify_keeps_the_place_of_a_row_that_it_cannot_read(table, bad):
    out = io.StringIO()
    with pytest.raises(CommandError, match="1 of the rows"):
        call_command("classify", table(["lang", "text"], bad, ["es", "Sentí el temblor"]), stdout=out)
    assert [row["label"] for row in csv.DictReader(io.StringIO(out.getvalue()))] == ["", "no_damage"]


def test_classify_goes_on_without_the_encoder_and_says_so(table, no_encoder, caplog):
    assert classify(table(["text"], ["Two dead as a house collapses in the quake"]))[0]["label"] == "damage"
    assert "Degraded" in caplog.text


def test_training_to_a_folder_activates_nothing_and_stores_its_vectors(corpus, corpus_file, tmp_path):
    run("train_damage", "--corpus", corpus_file, "--out", tmp_path / "model")
    assert not ModelVersion.objects.exists()
    assert TextVector.objects.count() == len(corpus)
    assert read_card(tmp_path / "model")["training"]["events"] == ["Invented"]
    assert [row["label"] for row in classify(corpus_file, "--model", tmp_path / "model")] == corpus["label"].tolist()


def test_training_on_the_stored_corpus_activates_the_model(corpus_file):
    run("import_corpus", corpus_file)
    run("train_damage", "--override", "Too few posts to compare on")
    assert ModelVersion.objects.active("damage").card["training"]["snapshot"]


def test_an_option_of_the_other_method_is_wrong_usage(corpus_file):
    with pytest.raises(CommandError, match="--config needs --method paper"):
        run("train_damage", "--corpus", corpus_file, "--config", "own.toml")


def test_evaluate_measures_a_model_on_an_unseen_event(corpus_file):
    results = json.loads(run("evaluate_damage", "--corpus", corpus_file, "--model", SHIPPED, "--json"))
    assert [(row["test"], row["posts"]) for row in results["left_out"]] == [("Invented (it)", 45)] * 2
    assert results["left_out"][0]["damage_f1"] > 80


@pytest.mark.parametrize("event", ["emilia", "Alberta floods, 2013"])
def test_evaluate_refuses_an_event_that_the_card_lists(table, event):
    file = table(["text", "label", "event"], ["a", "damage", event])
    with pytest.raises(UserError, match="card lists"):
        run("evaluate_damage", "--corpus", file, "--model", SHIPPED)


def test_evaluate_refuses_the_posts_that_a_model_learnt_from_even_with_no_event(corpus, tmp_path):
    corpus[["text", "label"]].to_csv(file := tmp_path / "unnamed.csv", index=False)
    run("train_damage", "--corpus", file, "--out", tmp_path / "model")
    with pytest.raises(UserError, match="has learnt from all"):
        run("evaluate_damage", "--corpus", file, "--model", tmp_path / "model")


def test_evaluate_leaves_out_each_event_in_turn(corpus, tmp_path):
    other = corpus.assign(text=corpus["text"] + " adesso", event="Another")
    pd.concat([corpus, other]).to_csv(tmp_path / "two.csv", index=False)
    report = run("evaluate_damage", "--corpus", tmp_path / "two.csv")
    assert all(name in report for name in ("Invented (it)", "Another (it)", "Fast tier"))


class Spy:
    """A method that checks that it is never asked about a post that it has learnt from."""

    def learn(self, posts):
        def answer(unseen):
            assert posts.index.intersection(unseen.index).empty
            return {"Spy": np.full((len(unseen), 3), 1 / 3)}

        return answer


def test_the_papers_protocol_keeps_tests_unseen_and_prints_beside_the_published_figures(corpus):
    events = pd.concat([corpus.assign(event=event) for event in protocol.EVENTS], ignore_index=True)
    ours = protocol.run_protocol(events, Spy())
    counts = {"transfer": 9, "within": 3, "within, copies together": 3, "merged": 4}
    assert ours["experiment"].value_counts().to_dict() == counts

    results = pd.concat([protocol.published(), ours], ignore_index=True)
    assert tables.summary(results).loc[("Global", "the paper"), "Transfer F1"] == pytest.approx(59.7, abs=0.05)
    assert [text[:7] for text in tables.paper_tables(results)][:3] == ["Table 2", "Table 3", "Table 4"]
