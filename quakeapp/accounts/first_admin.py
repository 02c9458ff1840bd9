"""A new install has no password to guess: `up` prints a link that works until there is an admin."""

from datetime import timedelta

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.core import signing
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from quakeapp.accounts.forms import AccountForm
from quakeapp.accounts.models import audit
from quakeapp.accounts.roles import Role, grant
from quakeapp.runtime.database import lock_until_commit

SALT = "first admin"
LIFETIME = timedelta(days=1)


def is_needed() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def link() -> str:
    return reverse("first_admin", args=[signing.dumps(0, salt=SALT)])


def is_valid(key: str) -> bool:
    try:
        signing.loads(key, salt=SALT, max_age=LIFETIME)
    except signing.BadSignature:
        return False
    return is_needed()


@login_not_required
@transaction.atomic
def create(request: HttpRequest, key: str) -> HttpResponse:
    lock_until_commit(SALT)
    if not is_valid(key):
        return render(request, "registration/first_admin.html", status=404)
    form = AccountForm(request.POST or None)
    if not form.is_valid():
        return render(request, "registration/first_admin.html", {"form": form})
    user = form.save()
    grant(user, Role.ADMIN)
    audit(user, "added user", user, "The first admin, by the set-up link")
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("/")
