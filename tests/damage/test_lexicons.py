import math

import httpx
import pytest

from modeling.text import polarity
from modeling.text.analysis import Token, analyse
from modeling.text.resources import FOLDER_SETTING, UnavailableError
from modeling.text.similarity import general_neighbours, post_neighbours

OPENER_FILE = "es.lemma.sy.an.hypo.rels.maxdepth5.seed500.maj.gold.csv"


def test_opener_is_read_from_the_admins_folder_by_lemma_and_part_of_speech(tmp_path, monkeypatch):
    (tmp_path / OPENER_FILE).write_text("x;n;positve;1.0;Bien;1\nx;a;negative;1.0;roto;1\nx;a;neutral;0.2;roto;0\n\n")
    monkeypatch.setenv(FOLDER_SETTING, str(tmp_path))
    assert polarity.opener("es") == {"bien/NOUN": "POS", "roto/ADJ": "NEG"}


def test_the_published_opener_files_are_the_pinned_ones(shared_data):
    for lang, checksum in polarity.OPENER_CHECKSUMS.items():
        path = polarity.verified(next((shared_data / "lexicons" / "opener").glob(f"{lang}.*")), checksum)
        assert len(polarity.read_opener(path)) > 10_000


def test_a_download_with_the_wrong_checksum_is_refused_and_not_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("QUAKEAPP_CACHE", str(tmp_path))
    monkeypatch.delenv(FOLDER_SETTING, raising=False)
    monkeypatch.setattr(httpx, "get", lambda url, **_: httpx.Response(200, text="x", request=httpx.Request("GET", url)))
    for _ in range(2):
        with pytest.raises(UnavailableError, match="wrong checksum"):
            polarity.opener("es")


def test_pmi_scores_ngrams_of_up_to_five_words():
    posts = [list("abcdef")] * 3 + [list("ax")] * 3
    lexicon = polarity.pmi_lexicon(posts, ["POS"] * 3 + ["NEG"] * 3)
    assert lexicon["a"] == 0
    assert lexicon["b c d e f"] == -lexicon["a x"] == pytest.approx(math.log2(7), abs=0.01)
    assert "a b c d e f" not in lexicon


def test_seeds_label_only_posts_of_one_polarity():
    good, bad = (Token(word, word, "ADJ", "A", "ROOT", 0) for word in ("bello", "brutto"))
    lexicon = {"bello/ADJ": "POS", "brutto/ADJ": "NEG"}
    assert polarity.label_by_seeds([[good], [bad, bad], [good, bad], []], lexicon) == ["POS", "NEG", "", ""]


def test_word2vec_finds_words_that_are_used_alike():
    posts = [[f"{topic}{(start + step * 3) % 20}" for step in range(6)] for topic in "ab" for start in range(20)] * 40
    neighbours = post_neighbours(posts)["a0"]
    assert len(neighbours) == 15
    assert all(word.startswith("a") for word in neighbours)
    assert post_neighbours([]) == {}


def test_general_neighbours_come_from_the_pipelines_vectors():
    lexicon = general_neighbours(["terremoto", "xqzzy"], "it")
    assert list(lexicon) == ["terremoto"]
    assert len(lexicon["terremoto"]) == 15
    assert "terremoto" not in lexicon["terremoto"]


def test_analysis_gives_lemmas_tags_and_a_tree_without_tripping_on_hashtags():
    [tokens] = analyse(["@anna le case crollano a #Norcia https://example.org"], "it")
    assert [token.word for token in tokens] == ["user", "le", "case", "crollano", "a", "norcia", "url"]
    assert tokens[2][1:3] == ("casa", "NOUN")
    assert tokens[1].head == 2
