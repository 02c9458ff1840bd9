import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command

from modeling.errors import TooLittleDataError, UserError
from quakeapp.quakes.store import store_quakes
from quakeapp.registry.models import ModelVersion
from tests.factories import LATER, ORIGIN, add_posts, post_record, quake_record

pytestmark = pytest.mark.django_db(transaction=True)
QUAKES = 24


@pytest.fixture
def stored():
    """Hourly quakes, each with a few posts. The last is too small to be assessed."""
    ModelVersion.objects.install_starters()
    quakes = [
        quake_record(id=f"q{hour}", time=ORIGIN + timedelta(hours=hour), mag=4.2 - hour / 10, cdi=5 - hour / 8, felt=3)
        for hour in range(QUAKES)
    ]
    store_quakes(quakes, "backfill", LATER)
    minutes = [60 * hour + minute for hour in range(QUAKES) for minute in (1, 2, 3)]
    posts = [post_record(each, text=f"I felt an earthquake for {each} seconds", author=f"a{each}") for each in minutes]
    add_posts(posts, listening=(-360, 60 * QUAKES))


def evaluate(*arguments):
    out = StringIO()
    call_command("evaluate_intensity", *map(str, arguments), stdout=out, stderr=StringIO())
    return out.getvalue()


def test_it_prints_every_method_and_the_error_by_minute(stored):
    out = evaluate()

    assert "tested on 2026" in out
    assert "the active model's is used" in out
    for row in ("median", "magnitude alone", "Allen 2012", "prior alone", "default", "0 min", "2 min", "30 min"):
        assert f"\n{row} " in out


def test_given_folds_are_tested_whole(stored, tmp_path):
    folds = tmp_path / "folds.csv"
    folds.write_text("id,fold\n" + "".join(f"q{hour},{hour // 8}\n" for hour in range(QUAKES)))
    results = json.loads(evaluate("--folds", folds, "--json"))

    assert list(results) == ["folds"]
    error = results["folds"]["methods"]["default"]["cdi_mae"]
    assert error["low"] < error["value"] < error["high"]
    assert error["n"] == QUAKES
    assert list(results["folds"]["cdi_mae_by_minute"]) == ["0", "2", "5", "10", "30"]


def test_what_cannot_be_tested_is_refused(stored, tmp_path):
    folds = tmp_path / "folds.csv"
    folds.write_text("id,fold\nq1,0\nmissing,1\n")
    with pytest.raises(UserError, match="names 'missing'"):
        evaluate("--folds", folds)
    with pytest.raises(TooLittleDataError, match="No stored quake of 1999"):
        evaluate("--year", 1999)
