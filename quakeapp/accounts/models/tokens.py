import hashlib
import secrets
from datetime import datetime, timedelta

from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

LIFETIME = timedelta(days=365)
REQUESTS_PER_MINUTE = 600


class Scope(models.TextChoices):
    READ = "read", "read: quakes, incidents, reports and alerts, without any post's text or author"
    TEXT = "text", "text: with read, the posts' texts and authors too"
    CLASSIFY = "classify", "classify: have texts labelled"
    SUBMIT = "submit", "submit: send posts in"
    EXPORT_CORPUS = "export_corpus", "export_corpus: download the labelled corpus"
    IMPORT_CORPUS = "import_corpus", "import_corpus: add to the labelled corpus"


def digest_of(secret: str) -> str:
    # A plain hash is enough: the secret is 256 random bits, not a password.
    return hashlib.sha256(secret.encode()).hexdigest()


def default_scopes() -> list[str]:
    return [Scope.READ]


def default_expiry() -> datetime:
    return timezone.now() + LIFETIME


class TokenQuerySet(models.QuerySet["Token"]):
    def with_secret(self, secret: str) -> "Token | None":
        """Unless it has been revoked or has expired."""
        return self.filter(digest=digest_of(secret), revoked=False, expires_at__gt=timezone.now()).first()


class Token(models.Model):
    """A partner's key to the API."""

    name = models.CharField(max_length=150, help_text="Who it is for. Tokens of one name submit posts as one source.")
    digest = models.CharField(unique=True, editable=False)
    hint = models.CharField("begins with", editable=False)
    scopes = ArrayField(models.CharField(choices=Scope), default=default_scopes)
    requests_per_minute = models.IntegerField(
        default=REQUESTS_PER_MINUTE, validators=[MinValueValidator(1), MaxValueValidator(1_000_000)]
    )
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(default=default_expiry)
    last_used_at = models.DateTimeField(null=True, editable=False)
    revoked = models.BooleanField(default=False, editable=False)

    objects = TokenQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.name} ({self.hint}…)"

    def issue(self) -> str:
        """Save a new token and return its secret, which is not stored."""
        secret = f"qk_{secrets.token_urlsafe(32)}"
        self.digest, self.hint = digest_of(secret), secret[:7]
        self.save()
        return secret

    @property
    def terms(self) -> str:
        scopes = ", ".join(self.scopes)
        return f"Scopes: {scopes}. {self.requests_per_minute} requests a minute, until {self.expires_at:%Y-%m-%d}."

    def note_use(self) -> None:
        """To the minute, so that reading does not cost a write each time."""
        now = timezone.now()
        if not self.last_used_at or now - self.last_used_at > timedelta(minutes=1):
            Token.objects.filter(pk=self.pk).update(last_used_at=now)
