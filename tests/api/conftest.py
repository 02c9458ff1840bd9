import pytest

from tests.api.partner import Partner


@pytest.fixture
def partner(db):
    return Partner()
