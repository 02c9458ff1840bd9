import pytest

from tests.annotation.helpers import Labeller


@pytest.fixture
def team(make_user):
    """Makes that many annotators for a campaign."""

    def team(campaign, size=3):
        return [Labeller(make_user("annotator", f"person{n}"), campaign) for n in range(size)]

    return team
