import csv
from itertools import product

import pandas as pd
import pytest

import modeling.damage
from modeling.text import bert
from modeling.text.resources import UnavailableError

TOWNS = ["Norcia", "Visso", "Ussita", "Cascia", "Preci"]
SENTENCES = {
    "damage": ["Crollata la scuola di {}", "Due feriti a {} dopo la scossa", "Case lesionate a {}, molti danni"],
    "no_damage": ["Sentita una scossa a {}", "Che paura il terremoto qui a {}", "Un abbraccio agli amici di {}"],
    "not_relevant": ["Stasera pizza a {}", "Il {} vince il derby", "Vendo bicicletta usata, zona {}"],
}


@pytest.fixture(scope="session")
def shipped():
    return modeling.damage.load(modeling.damage.SHIPPED)


@pytest.fixture(scope="session")
def corpus():
    rows = [
        (sentence.format(town), label, "Invented", "it")
        for label, sentences in SENTENCES.items()
        for sentence, town in product(sentences, TOWNS)
    ]
    return pd.DataFrame(rows, columns=["text", "label", "event", "lang"])


@pytest.fixture
def corpus_file(corpus, tmp_path):
    corpus.to_csv(tmp_path / "corpus.csv", index=False)
    return str(tmp_path / "corpus.csv")


@pytest.fixture
def table(tmp_path):
    def write(*rows):
        with (tmp_path / "posts.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        return str(tmp_path / "posts.csv")

    return write


@pytest.fixture
def no_encoder(monkeypatch):
    def refuse(self):
        raise UnavailableError(bert.REPOSITORY)

    monkeypatch.setattr("modeling.damage.pretrained.Pretrained.encoder", property(refuse))
