import pytest

from modeling.intensity.local_evidence import CELL_SPREAD
from quakeapp.assessment.catching_up import catch_up
from quakeapp.assessment.local import local_field
from tests.factories import add_posts, add_quake, at, witnesses

pytestmark = pytest.mark.usefixtures("starters")


def test_the_field_follows_the_assessment_of_its_time():
    quake = add_quake()
    assert local_field(quake) is None
    catch_up()
    first = quake.assessments.get()
    add_posts(witnesses(30))
    catch_up()
    field, cdi = local_field(quake), quake.assessments.current().get().cdi
    assert (field.cells["witnesses"].sum(), field.attenuation.peak) == (30, cdi)
    # Witnesses who tell of no damage may take up to a cell's spread off it.
    assert cdi - CELL_SPREAD <= field.cells["intensity"].max() <= cdi
    assert local_field(quake, first.as_of).attenuation.peak == first.cdi
    assert local_field(quake, at(0)) is None


def test_an_aftershock_does_not_take_the_main_shocks_witnesses():
    main, aftershock = add_quake(mag=6), add_quake(id="nc2", time=at(1), mag=3)
    add_posts(witnesses(30))
    catch_up()
    assert (local_field(main).witnesses.sum(), local_field(aftershock).witnesses.sum()) == (30, 0)
