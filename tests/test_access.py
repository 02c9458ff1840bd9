"""Every address of the site against every role and every token scope. A new address fails until it is listed here."""

import uuid
from fnmatch import fnmatchcase

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve
from django.utils.regex_helper import normalize

from quakeapp.accounts.models import Scope
from quakeapp.accounts.roles import Role
from tests.api.partner import Partner

ADMINS = {Role.ADMIN}
OPERATORS = {Role.OPERATOR, *ADMINS}
ADJUDICATORS = {Role.ADJUDICATOR, *ADMINS}
ANNOTATORS = {Role.ANNOTATOR, *ADJUDICATORS}
USERS = {*Role, "no role"}
EVERYONE = {*USERS, *Scope, "anonymous"}
READERS = {*OPERATORS, Scope.READ}

# Who is let in, by path, in which N stands for an id. The first match counts.
AUDIENCES = {
    "/healthz /readyz /login/ /admin/login/ /password/reset/* /setup/N/": EVERYONE,
    "/logout/ /password/ /password/changed/ /preferences/ /map/countries/ /map/towns/ /pulse/": USERS,
    # It only sends those who are not staff on to the admin's front door.
    "/admin/logout/": USERS,
    # Annotators are sent on to their own page.
    "/": OPERATORS | ANNOTATORS,
    "/map/quakes* /map/home/ /quakes/* /posts/ /banner/* /incidents/* /sources/ /campaigns/send/": OPERATORS,
    "/annotate/ /annotate/N/ /annotate/N/answers/ /annotate/N/unskip/ /annotate/N/progress/": ANNOTATORS,
    "/annotate/N/quality/ /annotate/N/disputes/ /annotate/N/posts/*": ADJUDICATORS,
    "/campaigns/new/ /campaigns/N/* /admin/*": ADMINS,
    "/metrics /api/v1/quakes/* /api/v1/incidents/* /api/v1/reports/* /api/v1/alerts/*": READERS,
    "/api/v1/detections/ /api/v1/changes/ /api/v1/models/": READERS,
    "/api/v1/classify/": {*OPERATORS, Scope.CLASSIFY},
    "/api/v1/posts/": {*ADMINS, Scope.SUBMIT},
    "/api/v1/corpus/export/": {*ADMINS, Scope.EXPORT_CORPUS},
    "/api/v1/corpus/import/": {*ADMINS, Scope.IMPORT_CORPUS},
    "/api/v1/ /api/v1/schema/ /api/v1/docs/": {*OPERATORS, *Scope},
}
# Nothing has this id, so a view that looks for its object before it checks the caller is caught as well.
NOTHING = "999999"
SAMPLES = {"format": "csv", "_0": "csv", "app_label": "auth"}


def paths(patterns, prefix="/"):
    for pattern in patterns:
        template, names = normalize(pattern.pattern.regex.pattern)[0]
        is_uuid = "<uuid:" in str(pattern.pattern)
        path = prefix + template % {name: uuid.UUID(int=0) if is_uuid else SAMPLES.get(name, NOTHING) for name in names}
        yield from paths(pattern.url_patterns, path) if isinstance(pattern, URLResolver) else [path]


def audience(path):
    for globs, callers in AUDIENCES.items():
        if any(fnmatchcase(path.replace(NOTHING, "N"), glob) for glob in globs.split()):
            return callers
    pytest.fail(f"Say who may open {path}.")


def is_refused(response):
    sent_to = response.get("Location", "").partition("?")[0]
    return response.status_code in (401, 403) or sent_to in ("/login/", "/admin/login/")


@pytest.mark.parametrize("caller", sorted(map(str, EVERYONE)))
def test_each_caller_reaches_exactly_what_is_theirs(caller, make_user, django_user_model):
    client = Partner(caller).client if caller in Scope else Client()
    if caller in USERS:
        client.force_login(make_user(caller) if caller in Role else django_user_model.objects.create_user("nobody"))

    wrong = []
    for path in sorted(set(paths(get_resolver().url_patterns))):
        resolve(path)
        if caller not in audience(path):
            wrong += [
                f"{send.__name__} {path} is open" for send in (client.get, client.post) if not is_refused(send(path))
            ]
        elif is_refused(client.get(path)) and not is_closed_to_all(path):
            wrong.append(f"{path} is shut")
    assert wrong == []


def is_closed_to_all(path):
    """Some of the admin's tables can only be read, and its own login page only leads to the site's."""
    return path.startswith("/admin/") and path.endswith(("/add/", "/delete/", "/login/", "/autocomplete/"))
