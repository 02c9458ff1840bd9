import base64
import io
import re

import pytest
from django.core.management import call_command
from django.utils import timezone
from redis import RedisError

from modeling.errors import UserError
from quakeapp.accounts.models import AuditEntry, Token
from tests.api.partner import Partner, faults

pytestmark = pytest.mark.django_db


def token_add(*arguments):
    output = io.StringIO()
    call_command("token_add", *arguments, stdout=output, stderr=io.StringIO())
    return output.getvalue()


def status(client, secret):
    return client.get("/api/v1/quakes/", headers={"Authorization": f"Bearer {secret}"}).status_code


def test_the_command_prints_a_read_token_that_is_stored_only_as_a_hash(client):
    [secret] = token_add("Red Cross").split()
    assert (status(client, secret), status(client, secret + "x")) == (200, 401)
    assert Token.objects.get().scopes == ["read"]
    assert Token.objects.get().last_used_at
    assert secret[7:] not in str([*Token.objects.values(), *AuditEntry.objects.values()])


def test_the_command_takes_scopes_a_lifetime_and_a_rate():
    token_add("Newsroom", "--scope=submit", "--scope=classify", "--days=2", "--rate=5")
    token = Token.objects.get()
    assert (token.scopes, token.requests_per_minute) == (["submit", "classify"], 5)
    assert (token.expires_at - timezone.now()).days == 1


@pytest.mark.parametrize("arguments", [[" "], ["x" * 151], ["A", "--days=0"], ["A", "--rate=0"]])
def test_the_command_refuses_nonsense(arguments):
    with pytest.raises(UserError):
        token_add(*arguments)


def test_an_admin_makes_a_token_sees_it_once_and_revokes_it(client, admin):
    client.force_login(admin)
    form = {"name": "Agency", "scopes": ["read", "text"], "requests_per_minute": 60}
    form |= {"expires_at_0": "2099-01-01", "expires_at_1": "00:00"}
    [secret] = re.findall(r"qk_[\w-]{43}", client.post("/admin/accounts/token/add/", form).text)
    token = Token.objects.get()
    assert status(client, secret) == 200
    assert secret not in client.get(f"/admin/accounts/token/{token.pk}/change/").text
    client.post(f"/admin/accounts/token/{token.pk}/change/", form | {"scopes": ["submit"]})
    assert status(client, secret) == 403
    client.post("/admin/accounts/token/", {"action": "revoke", "_selected_action": token.pk})
    assert status(client, secret) == 401
    actions = AuditEntry.objects.filter(action__endswith="token").order_by("pk").values_list("action", flat=True)
    assert list(actions) == ["added token", "changed token", "revoked token"]


def test_an_expired_token_is_refused():
    response = Partner(expires_at=timezone.now()).get("quakes/")
    assert (faults(response, 401), response["WWW-Authenticate"]) == ([None], "Bearer")


def test_as_a_password_a_token_only_reads(client):
    password = base64.b64encode(f"anyone:{Partner('read', 'submit').secret}".encode()).decode()
    headers = {"Authorization": f"Basic {password}"}
    assert client.get("/api/v1/docs/")["WWW-Authenticate"].startswith("Basic")
    assert client.get("/api/v1/docs/", headers=headers).status_code == 200
    assert client.post("/api/v1/posts/", {"posts": []}, "application/json", headers=headers).status_code == 401


def test_each_token_has_its_own_rate_and_is_told_how_long_to_wait(monkeypatch):
    limited, other = Partner(requests_per_minute=2), Partner(requests_per_minute=2)
    monkeypatch.setattr("quakeapp.api.access.time", lambda: 6_000_045)
    *allowed, refused = (limited.get("quakes/") for _ in range(3))
    assert [response.status_code for response in [*allowed, other.get("quakes/")]] == [200] * 3
    assert (faults(refused, 429), refused["Retry-After"]) == ([None], "15")
    monkeypatch.setattr("quakeapp.api.access.time", lambda: 6_000_060)
    assert limited.get("quakes/").status_code == 200


def test_the_api_answers_without_redis(partner, monkeypatch):
    def fail(*arguments, **options):
        raise RedisError

    monkeypatch.setattr("quakeapp.api.access.cache.add", fail)
    assert partner.get("quakes/").status_code == 200
