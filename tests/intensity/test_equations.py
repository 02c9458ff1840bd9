import pytest

from modeling.intensity.equations import allen_2012, atkinson_wald_2007


@pytest.mark.parametrize(
    ("mag", "km", "allen", "atkinson_wald"),
    [(5, 10, 5.974, 4.947), (6, 10, 7.249, 6.374), (6, 100, 4.249, 3.682), (7, 30, 7.158, 6.616)],
)
def test_the_equations_give_their_check_values(mag, km, allen, atkinson_wald):
    assert allen_2012(mag, km) == pytest.approx(allen, abs=0.001)
    assert atkinson_wald_2007(mag, km) == pytest.approx(atkinson_wald, abs=0.001)
