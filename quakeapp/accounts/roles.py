from django.contrib.auth.models import Group, Permission, User
from django.db import models


class Role(models.TextChoices):
    OPERATOR = "operator"
    ANNOTATOR = "annotator"
    ADJUDICATOR = "adjudicator"
    ADMIN = "admin"


# Annotators cannot open the console, where they would see the classifier's guess for the posts that they label.
# An admin is a superuser, and so has every permission.
PERMISSIONS = {
    Role.OPERATOR: [
        "quakes.view_quake",
        "posts.view_post",
        "posts.view_source",
        "annotation.send_for_labelling",
        "incidents.change_incident",
        "incidents.change_report",
    ],
    Role.ANNOTATOR: ["annotation.vote"],
    Role.ADJUDICATOR: ["annotation.vote", "annotation.adjudicate"],
}


def create_roles() -> None:
    """Make a group for each role. Permissions that an admin has added to one stay."""
    rows = Permission.objects.values_list("content_type__app_label", "codename", "pk")
    permissions = {f"{app}.{codename}": pk for app, codename, pk in rows}
    for role, names in PERMISSIONS.items():
        group, _ = Group.objects.get_or_create(name=role)
        group.permissions.add(*(pk for name, pk in permissions.items() if name in names))


def grant(user: User, role: str) -> None:
    if role == Role.ADMIN:
        user.is_staff = user.is_superuser = True
        user.save(update_fields=["is_staff", "is_superuser"])
    else:
        user.groups.add(Group.objects.get(name=role))
