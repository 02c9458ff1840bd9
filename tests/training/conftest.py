import pytest


@pytest.fixture
def staff(client, admin):
    """A client that is logged in as an admin."""
    client.force_login(admin, "django.contrib.auth.backends.ModelBackend")
    return client
