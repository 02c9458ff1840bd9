import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.geo.distance import haversine, unit_vectors

points = st.tuples(st.floats(-90, 90), st.floats(-180, 180))


def test_a_degree_of_the_equator_is_111_km_even_across_the_antimeridian():
    assert haversine(0, [0, 179.5], 0, [1, -179.5]) == pytest.approx([111.195, 111.195], abs=0.001)


def test_a_missing_coordinate_gives_no_distance():
    assert np.isnan(haversine(0, 0, np.nan, 1))


@given(points, points)
def test_it_agrees_with_the_angle_between_unit_vectors(a, b):
    cosine = np.clip(unit_vectors(*a)[0] @ unit_vectors(*b)[0], -1, 1)
    assert haversine(*a, *b) == pytest.approx(6371 * np.arccos(cosine), abs=0.01)
