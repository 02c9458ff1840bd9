import hashlib
import secrets

from django.db import models


def digest_of(secret: str) -> str:
    # A plain hash is enough: the secret is 256 random bits, not a password.
    return hashlib.sha256(secret.encode()).hexdigest()


class TokenQuerySet(models.QuerySet["Token"]):
    def issue(self, name: str) -> str:
        """Create a token and return its secret, which is not stored."""
        secret = f"qk_{secrets.token_urlsafe(32)}"
        self.create(name=name, digest=digest_of(secret))
        return secret

    def with_secret(self, secret: str) -> "Token | None":
        return self.filter(digest=digest_of(secret), revoked=False).first()


class Token(models.Model):
    """A partner's key to the API."""

    name = models.CharField(max_length=150)
    digest = models.CharField(unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked = models.BooleanField(default=False)

    objects = TokenQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name
