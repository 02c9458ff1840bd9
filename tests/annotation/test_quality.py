from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from annotation import agreement
from annotation.filling import add_records
from annotation.models import Campaign, Item
from quakeapp.campaigns.files import import_file
from tests.annotation.helpers import make_campaign, record


@pytest.fixture
def quality(client, adjudicator):
    client.force_login(adjudicator)
    return lambda campaign: client.get(campaign.get_absolute_url())


def test_alpha_matches_krippendorffs_worked_example():
    # Four observers and twelve units with gaps, from "Computing Krippendorff's Alpha-Reliability" (2011).
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]
    counts = np.array([[unit.count(value) for value in "12345"] for unit in units])
    assert agreement.krippendorff_alpha(counts) == pytest.approx(0.743, abs=5e-4)


@given(st.lists(st.lists(st.integers(0, 2), min_size=3, max_size=3), min_size=1, max_size=30))
def test_without_gaps_alpha_is_kappa_corrected_for_the_size_of_the_sample(votes):
    counts = np.array([np.bincount(row, minlength=3) for row in votes])
    kappa, alpha = agreement.fleiss_kappa(counts, 3), agreement.krippendorff_alpha(counts)
    if len(np.unique(votes)) == 1:
        assert (kappa, alpha) == (None, None)
    else:
        assert alpha == pytest.approx(kappa + (1 - kappa) / counts.sum())


@pytest.mark.parametrize(("language", "kappa"), [("es", "0.779"), ("en", "0.776")])
def test_the_ecuador_votes_give_their_known_kappa(quality, shared_data, language, kappa):
    import_file(shared_data / f"corpora/ecuador/2016_ecuador_eq_{language}.csv", Counter(), pytest.fail)
    page = quality(Campaign.objects.get())
    assert f"{page.context['overall'].kappa:.3f}" == kappa
    assert f"<b>{kappa}</b>" in page.text


def test_class_counts_are_those_of_the_papers_table_1(quality, shared_data):
    import_file(shared_data / "corpora/cresci/Cresci-SWDM15.csv", Counter(), pytest.fail)
    rows = quality(Campaign.objects.get()).context["events"]
    assert {row["event"]: (row["damage"], row["no_damage"], row["not_relevant"]) for row in rows} == {
        "Sardegna": (717, 194, 65),
        "L'Aquila": (312, 480, 270),
        "Emilia": (507, 2141, 522),
        "Genova": (187, 201, 46),
    }


def test_pairs_and_classes_are_measured_apart(quality):
    first = ["damage", "damage", "no_damage", "no_damage", "no_damage", "not_relevant"]
    second = ["damage", "damage", "no_damage", "not_relevant", "not_relevant", "no_damage"]
    records = [record(f"post {n}", votes) for n, votes in enumerate(zip(first, second, strict=True))]
    context = quality(make_campaign(records, votes_per_item=2)).context
    (pair,) = context["pairs"]
    assert (pair.first, pair.confusion.tolist()) == ("other:0", [[2, 0, 0], [0, 1, 2], [0, 1, 0]])
    assert pair.kappa() == pytest.approx(cohen_kappa_score(first, second))
    kappas = {row.name: row.kappa for row in context["agreements"]}
    assert kappas["Damage"] == 1
    assert kappas["Not relevant"] == pytest.approx(-1 / 3)


def test_each_annotator_is_measured_and_the_finish_is_forecast(quality, team):
    campaign = make_campaign(3)
    add_records(campaign, [record("gold", label="damage", is_gold=True)], "")
    Item.objects.filter(is_gold=False).update(guess="no_damage")
    right, wrong = team(campaign, 2)
    right.finish()
    wrong.finish(lambda text: "damage" if text == "post 0" else "no_damage")

    context = quality(campaign).context
    names = ["votes", "pace", "damage", "no_damage", "matched", "compared", "as_guessed", "guessed", "gold_right"]
    assert [[row[name] for name in names] for row in context["annotators"]] == [
        [4, 2, 4, 0, 1, 4, 0, 3, 1],
        [4, 2, 1, 3, 1, 4, 2, 3, 0],
    ]
    assert (context["progress"].votes_missing, context["progress"].percent) == (3, 75)
    assert context["forecast"].hours == pytest.approx(3 * 2 / 3600)
    assert context["forecast"].finish


@pytest.mark.parametrize("records", [[], [record("post")], [record("post", ["damage"] * 3)]])
def test_undefined_agreement_is_a_dash(quality, records):
    page = quality(make_campaign(records))
    assert "<b>–</b>" in page.text
    assert ">nan" not in page.text
