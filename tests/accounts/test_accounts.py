import io
import re

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command

from modeling.errors import UserError
from quakeapp.accounts import first_admin
from quakeapp.accounts.models import AuditEntry
from quakeapp.accounts.roles import create_roles

pytestmark = pytest.mark.django_db

PASSWORD = "a long and unusual phrase"


@pytest.fixture
def add_user(monkeypatch):
    create_roles()

    def add(name, role, password=PASSWORD):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{password}\r\n"))
        call_command("user_add", name, role=role, password_stdin=True)
        return User.objects.get(username=name)

    return add


@pytest.mark.parametrize(
    ("role", "expected"),
    [("operator", "Q--"), ("annotator", "-V-"), ("adjudicator", "-VA"), ("admin", "QVA")],
)
def test_each_role_has_its_permissions(add_user, role, expected):
    user = add_user("ada", role)
    permissions = {"Q": "quakes.view_quake", "V": "annotation.vote", "A": "annotation.adjudicate"}
    assert "".join(mark if user.has_perm(name) else "-" for mark, name in permissions.items()) == expected
    assert user.check_password(PASSWORD)
    assert user.is_staff == (role == "admin")
    assert AuditEntry.objects.get().detail == f"Role: {role}"


@pytest.mark.parametrize(
    ("name", "password", "cause"),
    [("ADA", PASSWORD, "already exists"), ("bob", "short", "too short"), ("bob", "", "empty")],
)
def test_a_bad_account_is_refused_with_its_cause(add_user, name, password, cause):
    add_user("ada", "operator")
    with pytest.raises(UserError, match=cause):
        add_user(name, "admin", password)


def test_five_wrong_passwords_lock_that_name_out_but_not_a_colleague(client, operator, annotator):
    for _ in range(5):
        client.post("/login/", {"username": "operator", "password": "wrong"})
    assert client.post("/login/", {"username": "operator", "password": "password"}).status_code == 429
    assert client.post("/login/", {"username": "annotator", "password": "password"}).status_code == 302


def test_the_first_admins_link_works_once(client):
    link = first_admin.link()
    form = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post("/setup/guess/", form).status_code == 404
    assert client.post(link, form).status_code == 302
    assert client.post(link, form | {"username": "eve"}).status_code == 404
    assert User.objects.values_list("username", "is_superuser").get() == ("ada", True)


def test_a_forgotten_password_is_reset_by_mail(client, operator, mailoutbox):
    User.objects.update(email="operator@example.org")
    client.post("/password/reset/", {"email": "operator@example.org"})
    form = client.get(re.search(r"/password/reset/\S+", mailoutbox[0].body)[0]).url
    client.post(form, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert User.objects.get().check_password(PASSWORD)
