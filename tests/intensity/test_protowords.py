import pytest

from modeling.cards import STARTER
from modeling.errors import TooLittleDataError
from modeling.intensity.protowords import ProtoWords, Rules, learn
from tests.intensity.paper_cases import HOUR, post, quakes, stream

SEEDS = quakes({"cdi": 6}, {"at": HOUR, "cdi": 4}, {"at": 2 * HOUR, "cdi": 3.9}, {"at": 3 * HOUR, "cdi": 8})
STRONG, MODERATE, LIGHT, OTHER_STRONG = range(4)


def said(quake, text, accounts):
    return [post(quake * HOUR + 1, text, account=account) for account in accounts]


def words(*posts):
    return learn(SEEDS, stream([each for batch in posts for each in batch]), "CNA", Rules())


def test_words_are_ranked_by_their_share_of_the_classes_frequencies():
    learnt = words(
        said(STRONG, "quake rubble fire fire fire", range(5)),
        said(STRONG, "quake fire", range(5)),
        said(MODERATE, "quake woke fire", range(5)),
        said(MODERATE, "quake woke", range(15)),
        said(LIGHT, "quake woke", range(5)),
    )
    # In the strong class: rubble 0.5 / 0.5, fire 1 / (1 + 0.25), quake 1 / 3.
    assert (learnt.strong, learnt.moderate) == (["rubble", "fire", "quake"], ["woke"])
    assert learnt.seeds == {"strong": 2, "moderate": 1, "light": 1}


def test_a_word_needs_five_accounts_and_is_no_number():
    learnt = words(said(STRONG, "spam", [1, 2, 3, 4] * 50), said(STRONG, "fire 61", range(5)), said(LIGHT, "meh", [1]))
    assert learnt.strong == ["fire"]


def test_among_equal_scores_a_word_used_after_more_quakes_comes_first():
    learnt = words(
        said(STRONG, "napa", range(50)),
        said(STRONG, "rubble", range(3)),
        said(OTHER_STRONG, "rubble", range(3, 6)),
        said(LIGHT, "meh", [1]),
    )
    assert learnt.strong == ["rubble", "napa"]


def test_without_authors_each_distinct_text_stands_for_one():
    varied = [post(1, f"fire at number {number}") for number in range(5)]
    assert "fire" in words(varied, said(LIGHT, "meh", [1])).strong
    with pytest.raises(TooLittleDataError, match="5 accounts"):
        words(said(STRONG, "fire", [None] * 9), said(LIGHT, "meh", [1]))


def test_one_class_alone_has_nothing_to_be_contrasted_with():
    with pytest.raises(TooLittleDataError, match="contrast"):
        words(said(STRONG, "fire", range(9)))


def test_they_survive_being_saved(tmp_path):
    learnt = ProtoWords("CSA", ["derrumbe"], ["susto"], {"strong": 1})
    learnt.save(tmp_path)
    assert ProtoWords.load(tmp_path) == learnt


@pytest.mark.parametrize("group", ["CNA", "CSA"])
def test_the_starters_fill_every_linguistic_feature(group):
    starter = ProtoWords.load(STARTER / f"protowords-{group.lower()}")
    assert (starter.group, len(starter.strong), len(starter.moderate)) == (group, 10, 5)
