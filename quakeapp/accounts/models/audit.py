from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db import models

COMMAND_LINE = "(command line)"


class AuditEntry(models.Model):
    """A privileged act. It holds names and not keys, so that it outlives what it names."""

    at = models.DateTimeField(auto_now_add=True)
    actor = models.CharField()
    action = models.CharField()
    subject = models.CharField()
    detail = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "audit log"

    def __str__(self) -> str:
        return f"{self.actor}: {self.action} {self.subject}"


def audit(actor: AbstractBaseUser | AnonymousUser | str | None, action: str, subject: object, detail: str = "") -> None:
    """Record an act, in the transaction that does it. Without an actor it was done from the command line."""
    AuditEntry.objects.create(actor=str(actor or COMMAND_LINE), action=action, subject=str(subject), detail=detail)
