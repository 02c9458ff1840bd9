"""The API against its own schema, its reference page and the examples in the docs."""

import json
import os
import re
import shutil
import subprocess

import hypothesis
import pytest
import schemathesis
from django.core import signals
from django.core.management import call_command
from django.db import close_old_connections
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from quakeapp.accounts.models import Scope
from quakeapp.alerts.models import Alert
from quakeapp.assessment.models import Detection, Features
from quakeapp.changes.models import Change, Kind
from quakeapp.wsgi import application
from tests.alerts.scene import ago, make_rule, report, strike
from tests.api.partner import Partner, examples
from tests.factories import add_quake
from tests.incidents.scene import COLLAPSE, UNPLACED

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
EXAMPLES = int(os.environ.get("API_EXAMPLES", 12))


@pytest.fixture
def ids(starters):
    """Some of everything, with and without its optional parts. Returns an id for each kind of address."""
    make_rule(least_intensity=6, trapped=True)
    quake = strike(id="nc1")
    add_quake(id="bare", mag=None, depth=None, place="")
    Features.objects.create(quake=quake, as_of=ago(1), values=[None, *range(44)])
    found = report(COLLAPSE, UNPLACED, tags=["trapped"])
    burst = Detection.objects.create(started_at=ago(2), detected_at=ago(1), posts=9, mode="live")
    Change.objects.append(Kind.DETECTED, [burst.pk], "live")
    return {"quakes": "nc1", "incidents": found.incident_id, "reports": found.pk, "alerts": Alert.objects.last().uid}


@pytest.fixture
def same_connection():
    """As Django's test client does, so that requests made straight to the application see the test's rows."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def test_the_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yaml")
    assert "/api/v1/changes/" in (tmp_path / "schema.yaml").read_text()


def test_schemathesis_finds_no_server_error_or_mismatch(ids, same_connection, monkeypatch):
    # The encoder is a download, and has tests of its own.
    classifier = "modeling.damage.default.DefaultClassifier"
    monkeypatch.setattr(f"{classifier}.final_scores", lambda self, *posts: self.first_scores(*posts))
    partner = Partner(*Scope.values, requests_per_minute=10**6)
    headers = {"Authorization": f"Bearer {partner.secret}", "Accept-Encoding": "identity"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/?format=json", application, headers=headers)
    operations = [result.ok() for result in schema.get_all_operations()]
    answered = set()

    def call(case):
        response = case.call(headers=headers)
        case.validate_response(response, checks=CHECKS)
        if response.status_code == 200:
            answered.add(case.operation.label)

    for operation in operations:
        real = {"path_parameters": {"id": str(ids[operation.path.split("/")[3]])}} if "{id}" in operation.path else {}
        if operation.method == "get":
            call(operation.Case(**real))
        valid, invalid = (operation.as_strategy(mode) for mode in schemathesis.GenerationMode)
        cases = valid | invalid | operation.as_strategy(**real)
        limits = hypothesis.settings(
            max_examples=EXAMPLES, suppress_health_check=list(hypothesis.HealthCheck), phases=["generate"]
        )
        limits(hypothesis.given(cases)(lambda case: call(case)))()
    assert {operation.label for operation in operations} - answered <= {"POST /api/v1/corpus/import/"}


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed.")
def test_the_examples_in_the_docs_run(live_server, ids, monkeypatch, tmp_path, capsys):
    partner = Partner(*Scope.values)
    for name, value in {"SITE": live_server.url, "TOKEN": partner.secret, "no_proxy": "*"}.items():
        monkeypatch.setenv(name, value)

    exec("\n".join(examples("api.md", "python")), {})
    assert re.fullmatch(r"nc1 7.0\n6 rows; next time, begin at \d+-0\n", capsys.readouterr().out)

    scripts = examples("api.md", "sh") + examples("alerts.md", "sh")
    expected = ['"id":"nc1"', "\nnc1,", '"added":1', '"label":"damage"', "The bridge is down,,damage", "<entry>"]
    for script, part in zip(scripts, expected, strict=True):
        assert part in subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, text=True)

    [refusal] = examples("api.md", "json")
    assert partner.get("quakes/", minmag=5).json() == json.loads(refusal)


def test_a_partner_opens_the_reference_with_only_a_token_and_tries_a_request(page, live_server):
    add_quake(place="Somewhere near")
    secret = Partner().secret
    page.goto(live_server.url.replace("//", f"//partner:{secret}@") + "/api/v1/docs/")
    page.goto("/api/v1/docs/")
    page.get_by_role("button", name="Authorize").first.click()
    page.locator(".auth-container input").fill(secret)
    page.get_by_role("button", name="Apply credentials").click()
    page.locator(".btn-done").click()
    page.get_by_text("List quakes").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    page.get_by_text("Somewhere near").wait_for()
    assert f"Bearer {secret}" in page.locator(".curl").inner_text()
