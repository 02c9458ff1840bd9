"""Sets the stage for an exercise: an empty database, a login for each role and a campaign to label."""

import secrets

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.management.color import no_style
from django.db import connection
from django.utils import timezone

from annotation.models import Campaign
from quakeapp.accounts.roles import Role, grant
from quakeapp.campaigns.posts import add_posts
from quakeapp.exercise.playing import Player
from quakeapp.posts.models import Post

LOGINS = {
    "operator": Role.OPERATOR,
    "annotator1": Role.ANNOTATOR,
    "annotator2": Role.ANNOTATOR,
    "annotator3": Role.ANNOTATOR,
    "adjudicator": Role.ADJUDICATOR,
    "admin": Role.ADMIN,
}
# Slow to fill, and the same in every exercise.
KEPT = {"places_town", "places_country", "django_content_type", "auth_permission"}
POSTS_TO_LABEL = 80


def clear() -> None:
    if not settings.EXERCISE:
        raise RuntimeError("Only the exercise's own database may be cleared.")
    tables = set(connection.introspection.django_table_names(only_existing=True)) - KEPT
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), sorted(tables), reset_sequences=True))


def stage() -> str:
    """Play the scenario up to the present, and return the password that the logins share."""
    password = secrets.token_urlsafe(9)
    hashed = make_password(password)
    for name, role in LOGINS.items():
        grant(User.objects.create(username=name, password=hashed), role)
    Player().play_until(timezone.now())
    campaign = Campaign.objects.create(name="Exercise: simulated posts")
    add_posts(campaign, Post.objects.all(), "EXERCISE: earthquake in Umbria, Italy", POSTS_TO_LABEL)
    return password
