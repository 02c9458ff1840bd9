from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import models


def private_name(upload: "Upload", file_name: str) -> str:
    return f"imports/{uuid4().hex}"


class Upload(models.Model):
    """A file on its way in through the admin. Only its report outlives the import."""

    class Kind(models.TextChoices):
        POSTS = "posts"
        QUAKES = "quakes", "Quakes, or DYFI cells"

    class State(models.TextChoices):
        PREVIEW = "preview"
        QUEUED = "queued", "Importing"
        DONE = "done"

    kind = models.CharField("holds", choices=Kind, default=Kind.POSTS)
    name = models.CharField(editable=False)
    file = models.FileField(upload_to=private_name)
    coverage = models.FileField(upload_to=private_name, blank=True)
    options = models.JSONField(default=dict, editable=False)
    state = models.CharField(choices=State, default=State.PREVIEW, editable=False)
    report: "models.JSONField[Any, Any]" = models.JSONField(null=True, editable=False)
    uploaded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False)
    uploaded_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def discard_files(self) -> None:
        """A kept file would hold on to posts that their authors delete."""
        self.file.delete(save=False)
        self.coverage.delete(save=False)
