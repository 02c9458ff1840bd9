import pytest

from modeling.intensity import windows
from tests.intensity.paper_cases import DAY, HOUR, LIMA, NAPA, TOKYO, at, quakes, stream


def coverage(*intervals):
    return stream(listening=intervals).coverage


def test_a_window_lasts_five_minutes_for_each_unit_of_magnitude():
    assert windows.window_end(quakes({"mag": 2}, {"mag": 6.1})).tolist() == [at(600), at(1830)]


@pytest.mark.parametrize(
    ("epicentre", "group"),
    [
        (NAPA, "CNA"),
        pytest.param({"lat": 18.1, "lon": -77.3}, "CNA", id="Jamaica"),
        (LIMA, "CSA"),
        pytest.param({"lat": 17.8, "lon": -66.8}, "CSA", id="off Puerto Rico"),
        (TOKYO, "ROW"),
        pytest.param({"lat": 18.5, "lon": -72.5}, "ROW", id="Haiti"),
        pytest.param({"lat": 37.7, "lon": -1.7}, "ROW", id="Spain"),
    ],
)
def test_the_group_follows_the_country_or_the_nearest(epicentre, group):
    assert windows.groups(quakes(epicentre)).tolist() == [group]


@pytest.mark.parametrize(
    ("intervals", "covered"),
    [
        pytest.param([(1, 0, 600)], True, id="exactly"),
        pytest.param([(1, 20, 570)], True, id="all but under a minute"),
        pytest.param([(1, -HOUR, 300), (2, 300, HOUR)], True, id="by two sources in turn"),
        pytest.param([(1, -HOUR, HOUR), (2, 10, 20)], True, id="one interval inside another"),
        pytest.param([(1, 0, 300), (2, 0, 300)], False, id="the same half twice"),
        pytest.param([(1, -HOUR, 100), (1, 300, HOUR)], False, id="an outage"),
        pytest.param([(1, -HOUR, 0)], False, id="only before"),
        pytest.param([], False, id="never"),
    ],
)
def test_a_window_is_covered_when_someone_listened_through_it(intervals, covered):
    assert windows.covered(quakes(), coverage(*intervals)).tolist() == [covered]


def test_an_open_window_needs_coverage_only_so_far():
    listening = coverage((1, -HOUR, 120))
    assert [windows.covered(quakes(), listening, at(now)).item() for now in (-5, 0, 130, 400)] == [0, 0, 1, 0]


def test_history_is_the_same_clock_window_on_the_latest_thirty_covered_days():
    listening = coverage((1, -50 * DAY, -2.5 * DAY), (1, -1.5 * DAY, HOUR), (2, -9 * DAY, -HOUR))
    spans = windows.history_spans(quakes(), listening)
    days = [1, *range(3, 32)]
    assert spans["start"].tolist() == [at(-day * DAY) for day in days]
    assert spans["end"].tolist() == [at(-day * DAY + 600) for day in days]
