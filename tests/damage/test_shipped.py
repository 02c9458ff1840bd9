"""What the shipped model must get right. The sentences are model-written, and no model is trained on them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.damage import SHIPPED
from modeling.damage.labels import LABELS, PROBABILITIES

CHECKS = pd.read_csv(Path(__file__).with_name("behaviour.csv"))


def mistakes(checks, scores):
    answers = np.array(LABELS)[scores[list(PROBABILITIES)].to_numpy().argmax(axis=1)]
    return checks["text"][checks["label"] != answers].tolist()


@pytest.mark.parametrize("kind", CHECKS["kind"].unique())
def test_it_gets_this_kind_right_in_three_languages(shipped, kind):
    checks = CHECKS[CHECKS["kind"] == kind]
    assert set(checks["lang"]) == {"it", "en", "es"}
    assert mistakes(checks, shipped.final_scores(checks["text"].tolist())) == []


def test_first_scores_need_no_encoder_and_miss_no_report(shipped, no_encoder):
    reports = CHECKS[CHECKS["kind"] == "report"]
    scores = shipped.first_scores(reports["text"].tolist())
    assert mistakes(reports, scores) == []
    assert scores["revisit"].all()


def test_bulletins_and_eyewitnesses_are_told_apart(shipped):
    scores = shipped.first_scores(CHECKS["text"].tolist())
    assert ((scores["p_bulletin"] > 0.5) == (CHECKS["kind"] == "bulletin")).all()
    assert scores["p_eyewitness"][CHECKS["kind"] == "shout"].min() > 0.5
    assert scores["p_eyewitness"][CHECKS["kind"] == "bulletin"].max() < 0.1


def test_reposts_are_marked(shipped):
    assert shipped.first_scores(["RT @anna: scossa!", "ART @ the museum"])["is_repost"].tolist() == [True, False]


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("Please help, my mother is stuck under a beam at 12 Elm Street", "trapped"),
        ("Auxilio, no podemos salir del edificio", "trapped"),
        ("Aiuto, ci sono persone sotto le macerie", "trapped"),
        ("Non respiro sono sotto le macerie", "trapped"),
        ("Nobody is coming we are trapped in the movie theater", "trapped"),
        ("Se derrumbó el mercado por el sismo", "collapse"),
        ("Sube a 12 la cifra de muertos por el sismo", "casualties"),
        ("Crollato un palazzo dopo la scossa", "collapse"),
        ("Gas leak and a house on fire after the earthquake", "fire_or_gas"),
        ("Seguimos sin luz por el temblor", "utilities"),
        ("Terremoto, una frana blocca la statale", "roads"),
    ],
)
def test_tags(shipped, text, tag):
    assert tag in shipped.first_scores([text])["tags"][0]


def test_denied_harm_has_no_tag(shipped):
    assert shipped.first_scores(["Earthquake: nobody trapped and no injuries"])["tags"][0] == []


@given(st.lists(st.text(), max_size=4))
def test_any_texts_get_probabilities(shipped, texts):
    scores = shipped.first_scores(texts)
    assert len(scores) == len(texts)
    assert np.allclose(scores[list(PROBABILITIES)].sum(axis=1), 1)


def test_a_score_does_not_depend_on_the_batch(shipped):
    texts = CHECKS["text"].tolist()[:6]
    alone = [shipped.final_scores([text])["p_damage"][0] for text in texts]
    assert shipped.final_scores(texts)["p_damage"].tolist() == pytest.approx(alone, abs=1e-5)


def test_the_weights_stay_small():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 30e6
