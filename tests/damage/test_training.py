from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import modeling.damage
from modeling.damage.evaluation.metrics import measure
from modeling.damage.labels import LABELS, PROBABILITIES
from modeling.damage.paper.classifier import train_paper
from modeling.damage.paper.config import ALGORITHMS, read_config
from modeling.damage.training import train_default
from modeling.errors import TooLittleDataError, UserError
from modeling.text.resources import UnavailableError

NO_POSTS = pd.DataFrame(columns=["text", "lang", "polarity"])
UNSEEN = ["Crollata la scuola di Arquata", "Sentita una scossa ad Arquata", "Stasera pizza ad Arquata"]


@pytest.fixture(autouse=True)
def no_opener(monkeypatch):
    def refuse(lang):
        raise UnavailableError("OpeNER")

    monkeypatch.setattr("modeling.damage.paper.reader.opener", refuse)


def probabilities(classifier, texts=UNSEEN):
    return classifier.final_scores(texts, ["it"] * len(texts))[list(PROBABILITIES)].to_numpy()


def test_the_default_method_learns_what_its_corpus_teaches(corpus, shipped):
    swapped = corpus["label"].replace({"no_damage": "not_relevant", "not_relevant": "no_damage"})
    usual = probabilities(train_default(corpus, shipped.pretrained))
    contrary = probabilities(train_default(corpus.assign(label=swapped), shipped.pretrained))
    assert usual.argmax(axis=1).tolist() == [0, 1, 2]
    # So few posts outweigh the pre-trained parts only where those are unsure, but they pull everywhere.
    assert contrary[1].argmax() == 2
    assert contrary[2, 1] > 2 * usual[2, 1]


def test_a_class_that_the_corpus_lacks_is_not_forgotten(corpus, shipped):
    classifier = train_default(corpus[corpus["label"] != "not_relevant"], shipped.pretrained)
    assert probabilities(classifier, ["Just had the best burger of my life lol"]).argmax() == 2


def test_too_small_a_corpus_is_refused(corpus, shipped):
    with pytest.raises(TooLittleDataError, match="15 damage, 0 no_damage"):
        train_default(corpus[corpus["label"] == "damage"], shipped.pretrained)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("classes", [2, 3])
def test_each_of_the_papers_algorithms_gives_probabilities(corpus, algorithm, classes):
    config = replace(read_config(), algorithm=algorithm)
    answers = probabilities(train_paper(corpus[corpus["label"].isin(LABELS[:classes])], NO_POSTS, config))
    assert answers.argmax(axis=1).tolist()[:classes] == list(range(classes))
    assert np.allclose(answers.sum(axis=1), 1)


def test_a_missing_lexicon_is_reported_and_recorded(corpus, caplog):
    classifier = train_paper(corpus, NO_POSTS, read_config())
    assert "trained without it" in caplog.text
    assert classifier.details["lexicon_entries"]["it"]["opener"] == 0


def test_both_methods_answer_the_same_after_saving(corpus, shipped, tmp_path):
    for classifier in (train_default(corpus, shipped.pretrained), train_paper(corpus, NO_POSTS, read_config())):
        classifier.save(tmp_path / type(classifier).__name__)
        loaded = modeling.damage.load(tmp_path / type(classifier).__name__)
        assert probabilities(loaded) == pytest.approx(probabilities(classifier), abs=0.005)
        assert loaded.first_scores([], []).empty


def test_a_damaged_model_is_a_clear_error(shipped, tmp_path):
    shipped.save(tmp_path)
    (tmp_path / "fast.safetensors").write_bytes(b"cut short")
    with pytest.raises(UserError, match="incomplete or damaged"):
        modeling.damage.load(tmp_path)


def test_the_papers_four_models_are_nested():
    models = list(read_config().models.values())
    assert [len(features) for features in models] == [2, 3, 4, 5]
    assert all(features == models[-1][: len(features)] for features in models)


def test_a_configuration_file_chooses_features_and_algorithm(tmp_path):
    (tmp_path / "own.toml").write_text('model = "Own"\nalgorithm = "libsvm"\n[models]\nOwn = ["emoticons"]')
    config = read_config(tmp_path / "own.toml")
    assert (config.features, config.algorithm) == (["emoticons"], "libsvm")


@pytest.mark.parametrize(
    "line", ['model = "Best"', 'algorithm = "tree"', "cost = 0", "word_orders = 3", "colour = 1", "models = 1", "= ="]
)
def test_a_faulty_configuration_is_a_clear_error(tmp_path, line):
    (tmp_path / "own.toml").write_text(line)
    with pytest.raises(UserError, match="not a usable configuration"):
        read_config(tmp_path / "own.toml")


def test_measures_agree_with_a_count_by_hand():
    labels = pd.Series(["damage", "damage", "no_damage", "not_relevant"])
    figures = measure(labels, np.array([[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]]))
    expected = {"accuracy": 75, "damage_precision": 100, "damage_recall": 50, "calibration_error": 5}
    assert {name: figures[name] for name in expected} == pytest.approx(expected)
