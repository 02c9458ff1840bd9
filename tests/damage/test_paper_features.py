"""Every feature of the paper's section 4.2, on sentences analysed by hand so that no tagger is involved."""

import pytest

from modeling.damage.paper import linguistic, sentiment
from modeling.damage.paper.features import FAMILIES, feature_matrix
from modeling.damage.paper.post import Lexicons, Post
from modeling.text.analysis import Token

LEXICONS = Lexicons(
    polarity={
        "molto/ADV": "POS",
        "bello/ADJ": "POS",
        "interessante/ADJ": "POS",
        "crollare/VERB": "NEG",
        "cadere/VERB": "NEG",
        "casa/NOUN": "NEU",
    },
    pmi={"tutto": 0.4, "bello": 2.2, "molto bello": -1.6},
    similarity={"general": {"crollare": ["cadere", "cedere"]}, "posts": {"casa": ["tetto"]}},
)
COLLAPSE = [
    Token("le", "il", "DET", "RD", "det", 1),
    Token("case", "casa", "NOUN", "S", "nsubj", 2),
    Token("crollano", "crollare", "VERB", "V", "ROOT", 2),
    Token("subito", "subito", "ADV", "B", "advmod", 2),
]


def post(text="", tokens=COLLAPSE, orders=range(1, 4)):
    return Post(text, tokens, LEXICONS, orders, range(2, 4))


def tagged(sentence):
    pairs = [word.split("/") for word in sentence.split()]
    return post(tokens=[Token(word, word, tag, tag, "dep", 0) for word, tag in pairs])


BEAUTIFUL = tagged("tutto/PRON molto/ADV bello/ADJ")
PAIRS = post(orders=range(2, 3))

CASES = [
    (linguistic.token_blocks, post(tokens=COLLAPSE * 3), {"2"}),
    (linguistic.character_ngrams, post("Casa"), {"ca", "as", "sa", "cas", "asa"}),
    (linguistic.word_ngrams, PAIRS, {"le case", "case crollano", "crollano subito"}),
    (linguistic.lemma_ngrams, PAIRS, {"il casa", "casa crollare", "crollare subito"}),
    (linguistic.character_repetitions, post("Nooo ahahah, crollo!!!"), {"o", "ah", "!"}),
    (linguistic.at_count, post("@anna @luca venite"), {"2"}),
    (linguistic.hashtag_count, post("#terremoto a #Norcia https://example.org/#top"), {"2"}),
    (linguistic.final_punctuation, post("Sentito? "), {"?"}),
    (linguistic.final_punctuation, post("Sentito? Io no."), set()),
    (linguistic.coarse_ngrams, PAIRS, {"DET NOUN", "NOUN VERB", "VERB ADV"}),
    (linguistic.fine_ngrams, PAIRS, {"RD S", "S V", "V B"}),
    (linguistic.coarse_distribution, post(), {"NOUN 25", "ADJ 0", "ADV 25", "NUM 0"}),
    (linguistic.dependency_ngrams, PAIRS, {"det nsubj", "nsubj ROOT", "ROOT advmod"}),
    (linguistic.lemma_dependency_ngrams, post(), {"casa il", "crollare casa il", "crollare casa", "crollare subito"}),
    (linguistic.coarse_dependency_ngrams, PAIRS, {"NOUN DET", "VERB NOUN", "VERB ADV"}),
    (
        linguistic.lexical_expansion,
        tagged("crollare/VERB"),
        {"general crollare", "general cadere", "general cedere", "posts crollare"},
    ),
    (sentiment.emoticons, post("tutto bene :-)"), {"POS"}),
    (sentiment.emoticons, post("che paura :( 😭"), {"NEG"}),
    (sentiment.emoticons, post("alle 3:30 su http://example.org"), set()),
    # The paper's own two examples.
    (sentiment.polarity_ngrams, BEAUTIFUL, {"ABSENT", "POS", "ABSENT-POS", "POS-POS", "ABSENT-POS-POS"}),
    (sentiment.polarity_modifiers, tagged("non/ADV interessante/ADJ"), {"non_POS"}),
    (sentiment.polarity_modifiers, tagged("non/ADV è/AUX un/DET bello/ADJ"), set()),
    (sentiment.pmi_score, BEAUTIFUL, {"min -2", "max 3"}),
    (sentiment.polarity_distribution, BEAUTIFUL, {"POS 65", "NEG 0", "NEU 0"}),
    (sentiment.most_frequent_polarity, tagged("bello/ADJ crollare/VERB cadere/VERB"), {"NEG"}),
    (sentiment.expanded_polarity, post(), {"general has NEG", "general mostly NEG", "posts mostly ABSENT"}),
    (sentiment.section_polarity, tagged("bello/ADJ poi/ADV crollare/VERB"), {"1 POS", "2 ABSENT", "3 NEG"}),
]


@pytest.mark.parametrize(("feature", "given", "values"), CASES, ids=[case[0].__name__ for case in CASES])
def test_feature(feature, given, values):
    assert set(feature(given)) == values


def test_every_feature_has_a_case():
    assert {case[0] for case in CASES} == {feature for family in FAMILIES.values() for feature in family}


def test_values_are_present_or_absent_even_in_an_empty_post():
    matrix = feature_matrix([post("casa casa casa", COLLAPSE * 3), post(tokens=[])], list(FAMILIES))
    assert matrix.shape[0] == 2
    assert set(matrix.data) == {1}
