"""The default classifier's views of a text: word lists, n-grams and tokens."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.text.cues import cues_in
from modeling.text.ngrams import character_ngrams
from modeling.text.subwords import MAX_TOKENS, readable


@pytest.mark.parametrize(
    ("text", "cues"),
    [
        ("no damage or injuries", {"denied"}),
        ("no deaths, injuries or damage", {"denied"}),
        ("non ci sono crolli né feriti", {"denied"}),
        ("sin heridos pero con daños", {"denied", "damage"}),
        ("oh no, it collapsed", {"collapse"}),
        ("no power and cracked walls", {"utilities", "damage"}),
        ("nessun ferito, crollata la chiesa", {"denied", "collapse"}),
        ("i can't believe it collapsed", {"collapse"}),
        ("oh no it collapsed", {"collapse"}),
        ("senza parole crollato tutto", {"collapse"}),
        ("i can't breathe i'm trapped", {"trapped"}),
        ("no puedo respirar estoy atrapado", {"trapped"}),
        ("no estoy herido", {"denied"}),
        ("non siamo feriti", {"denied"}),
        ("no warning at least 20 dead", {"casualties", "counted"}),
        ("no reports after the 5.2 of damage", {"denied"}),
        ("0 injuries, 0 deaths", {"denied"}),
        ("danni: nessuno", {"denied"}),
        ("crollo: nessun ferito", {"collapse", "denied"}),
        ("damage was not reported", {"denied"}),
        ("missing you, get out more", set()),
        ("sin luz", {"utilities"}),
        ("12 morti", {"casualties", "counted"}),
        ("sotto le macerie", {"trapped", "collapse"}),
    ],
)
def test_word_lists_tell_reported_harm_from_denied_harm(text, cues):
    assert cues_in(text) == cues


def test_readable_text_is_the_authors_prose():
    assert readable("RT @a: Fire &amp; SMOKE #PrayForItaly https://t.co/x") == "fire & smoke pray for italy"


@given(st.lists(st.text(max_size=30), max_size=5))
def test_a_texts_ngrams_do_not_depend_on_its_neighbours(texts):
    together = character_ngrams(texts)
    assert together.shape[0] == len(texts)
    for row, text in enumerate(texts):
        alone = character_ngrams([text])
        assert together[[row]].indices.tolist() == alone.indices.tolist()
        assert np.linalg.norm(alone.data) == pytest.approx(1)


def test_ngrams_have_two_to_five_characters():
    # " abcd " has five of two characters, four of three, three of four and two of five.
    assert character_ngrams(["abcd"]).nnz == 14


def test_a_long_text_is_cut_to_what_the_encoder_takes(shipped):
    assert len(shipped.pretrained.subwords.tokens("scossa " * 500)) == MAX_TOKENS
