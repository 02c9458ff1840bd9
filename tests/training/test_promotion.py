import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.cards import write_card
from modeling.errors import UserError
from quakeapp.accounts.models import AuditEntry
from quakeapp.changes.models import Change, Kind
from quakeapp.registry.models import ModelVersion
from quakeapp.training.comparison.measures import decide, paired
from quakeapp.training.promotion import promote, roll_back


@pytest.fixture
def candidate(db, tmp_path):
    def make(verdict=None):
        write_card(tmp_path, task="protowords", method="paper", group="CNA", number=ModelVersion.objects.count())
        version = ModelVersion.objects.register(tmp_path)
        if verdict:
            version.comparisons.create(incumbent=version.incumbent(), verdict=verdict, reason="So it is.")
        return version

    return make


@pytest.mark.parametrize("verdict", ["worse", "untested", None])
def test_a_worse_or_untested_version_needs_an_override_which_is_audited(candidate, verdict):
    version = candidate(verdict)
    with pytest.raises(UserError, match="was not promoted"):
        promote(version, "ada", "  ")
    assert not version.incumbent()

    promote(version, "ada", "The test labels are wrong")
    entry = AuditEntry.objects.get()
    assert (entry.actor, entry.action) == ("ada", "promoted model by override")
    assert "The test labels are wrong" in entry.detail and version.incumbent() == version


def test_beating_a_model_that_has_been_replaced_is_not_enough(candidate):
    first, second = candidate("better"), candidate("better")
    promote(first, "ada")
    with pytest.raises(UserError, match="not been compared with the model that is active now"):
        promote(second, "ada")


def test_rollbacks_retrace_the_promotions_and_a_second_click_does_nothing(candidate):
    promote(first := candidate("better"), "ada")
    promote(second := candidate("no_worse"), "ada")

    assert roll_back(second, "ada") == first == first.incumbent()
    with pytest.raises(UserError, match="nothing to roll back"):
        roll_back(second, "ada")
    assert roll_back(first, "ada") is None is first.incumbent()
    assert Change.objects.filter(kind=Kind.MODEL).count() == AuditEntry.objects.count() == 4


def errors(ours, theirs, name="error"):
    ours, theirs = np.array(ours), np.array(theirs)
    return paired(name, lambda rows: ours[rows].mean(), lambda rows: theirs[rows].mean(), len(ours), is_error=True)


@settings(max_examples=10)
@given(st.lists(st.tuples(st.floats(0, 5), st.floats(0, 5)), min_size=20, max_size=40))
def test_swapping_the_models_mirrors_the_interval(pairs):
    ours, theirs = zip(*pairs, strict=True)
    one, other = errors(ours, theirs), errors(theirs, ours)
    assert (one.gain, one.low, one.high) == pytest.approx((-other.gain, -other.high, -other.low), abs=1e-9)


def test_the_first_measure_decides_and_any_other_can_veto():
    noisy = [0.0, 2.0] * 15
    clear, slight = errors([0.5] * 30, [1.0] * 30), errors(noisy, [1.05] * 30)
    assert decide([clear], 30, "quakes").verdict == "better"
    assert decide([slight], 30, "quakes").verdict == "no_worse"
    assert decide([errors(noisy, [0.95] * 30)], 30, "quakes").verdict == "worse"
    assert decide([clear, errors([2.0] * 30, [1.0] * 30, "MMI")], 30, "quakes").verdict == "worse"
