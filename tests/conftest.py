from pathlib import Path

import hypothesis
import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from quakeapp.accounts.roles import create_roles, grant
from quakeapp.assessment.history import History
from quakeapp.assessment.recent import RecentPosts
from quakeapp.registry.models import ModelVersion
from quakeapp.runtime.services import Services
from tests.browser import find_chromium

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, suppress_health_check=["too_slow"]
)
hypothesis.settings.load_profile("seeded")

# A limit on hangs, generous enough for a busy machine. Speed is measured by the benchmarks.
expect.set_options(timeout=30_000)

CHROMIUM_OPTIONS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django asks for this just before it creates the test database."""
    with Services(settings.HOME):
        yield


@pytest.fixture(scope="session")
def shared_data():
    """Real posts and catalogues, which belong to others and so are kept beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(f"The real data is not in {folder}.")
    return folder


@pytest.fixture
def starters(db, monkeypatch):
    """The shipped models, active as on a new install, and a worker that remembers no earlier test's posts."""
    monkeypatch.setattr("quakeapp.assessment.predicting.recent_posts", RecentPosts())
    monkeypatch.setattr("quakeapp.assessment.predicting.history", History())
    ModelVersion.objects.install_starters()


@pytest.fixture
def make_user(db, django_user_model):
    create_roles()

    def make(role, name=None):
        user = django_user_model.objects.create_user(name or role, password="password")
        grant(user, role)
        return user

    return make


@pytest.fixture
def operator(make_user):
    return make_user("operator")


@pytest.fixture
def annotator(make_user):
    return make_user("annotator")


@pytest.fixture
def adjudicator(make_user):
    return make_user("adjudicator")


@pytest.fixture
def admin(make_user):
    return make_user("admin")


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_OPTIONS)


@pytest.fixture
def page(browser, live_server):
    """A browser tab on the site. A script error or a breach of the content security policy fails the test."""
    context = browser.new_context(base_url=live_server.url, viewport={"width": 1400, "height": 900})
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def log_in(live_server):
    def log_in(page, user):
        page.goto(f"{live_server.url}/login/?next=/password/")
        page.fill("[name=username]", user.username)
        page.fill("[name=password]", "password")
        page.press("[name=password]", "Enter")
        page.wait_for_url("**/password/")

    return log_in
