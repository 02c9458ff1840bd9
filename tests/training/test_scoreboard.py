from datetime import timedelta

import pytest
from django.utils import timezone

from quakeapp.registry.models import ModelVersion
from quakeapp.training.scoreboard import scoreboard
from tests.factories import add_quake

pytestmark = pytest.mark.usefixtures("starters")

ADDRESS = "/admin/registry/modelversion/scoreboard/"


def reported(code, days_ago=1, **fields):
    time = timezone.now() - timedelta(days=days_ago)
    return add_quake(id=code, time=time, **{"has_intensity": True, "cdi": 5.0, "felt": 9} | fields)


def issue(quake, minutes, cdi, mode="live", in_sample=False):
    quake.assessments.create(
        **dict.fromkeys(["is_latest", "paper_extrapolated", "paper_in_sample"], False),
        **dict.fromkeys(["posts", "p_felt", "p_strong", "mmi", "cdi_seismic"], 1),
        **{"cdi": cdi, "cdi_low": cdi - 1, "cdi_high": cdi + 1, "mode": mode, "in_sample": in_sample},
        as_of=quake.time + timedelta(minutes=minutes),
        revision=quake.revisions.get(),
        model=ModelVersion.objects.active("intensity"),
    )


def errors(board, table):
    return {row["name"]: row["error"] for row in board["tables"][table]}


def test_each_quake_counts_by_the_prediction_that_stood_at_the_time():
    near, far = reported("nc1"), reported("us1", lat=35.7, lon=139.7, mag=6.5)
    for minutes, cdi in [(1, 3.0), (8, 4.5), (600, 5.0)]:
        issue(near, minutes, cdi)
    issue(far, 25, 7.0)

    board = scoreboard(timezone.now())
    assert errors(board, "Minutes since origin") == {2: 2, 5: 2, 10: 0.5, 20: 0.5, 40: 1.25, 60: 1.25}
    assert errors(board, "Region") == {"Japan": 2, "United States": 0.5}
    assert errors(board, "Magnitude") == {"5 to 6": 0.5, "6 and over": 2}
    assert (board["overall"]["bias"], board["overall"]["in_range"]) == (0.75, 50)


def test_only_live_unseen_predictions_of_real_values_count(staff):
    issue(reported("nc1"), 1, 4, mode="replay")
    issue(reported("nc2"), 1, 4, mode="backfill")
    issue(reported("nc3"), 1, 4, in_sample=True)
    issue(reported("nc4", cdi=1.0, felt=0), 1, 4)
    assert "nothing to score yet" in staff.get(ADDRESS).text


def test_drift_shows_but_not_in_an_exercise(staff, settings):
    for number in range(20):
        issue(reported(f"old{number}", days_ago=60 + number), 1, 5.2 + number / 100)
        issue(reported(f"new{number}", days_ago=1 + number), 1, 6.5 + number / 100)
    assert "The error has grown" in staff.get(ADDRESS).text
    settings.EXERCISE = True
    assert "Mean error" not in staff.get(ADDRESS).text
