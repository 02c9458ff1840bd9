"""Who is asking, what they may do, and how often."""

from time import time
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core.cache import cache
from redis import RedisError
from rest_framework.authentication import BasicAuthentication, TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from quakeapp.accounts.models import Scope, Token

# What stands for each scope when someone who is logged in uses the API.
PERMISSIONS = {
    Scope.READ: "quakes.view_quake",
    Scope.TEXT: "posts.view_post",
    Scope.CLASSIFY: "posts.view_post",
    Scope.SUBMIT: "posts.add_post",
    Scope.EXPORT_CORPUS: "annotation.change_campaign",
    Scope.IMPORT_CORPUS: "annotation.change_campaign",
}


def admit(secret: str) -> tuple[AnonymousUser, Token]:
    if not (token := Token.objects.with_secret(secret)):
        raise AuthenticationFailed("The token is unknown, has been revoked or has expired.")
    token.note_use()
    return AnonymousUser(), token


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[AnonymousUser, Token]:
        return admit(key)


class PasswordAuthentication(BasicAuthentication):
    """The token as the password, under any name: all that a browser, a GIS or a feed reader may be able to send."""

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        # A browser would send it along with another site's form too, so it only reads.
        return super().authenticate(request) if request.method in SAFE_METHODS else None

    def authenticate_credentials(self, userid: str, password: str, request: Any = None) -> tuple[Any, Any]:
        return admit(password)


class AsksForPassword:
    """For views that browsers and feed readers open. They prompt for a password only when challenged to."""

    def get_authenticate_header(self, request: Request) -> str:
        return 'Basic realm="quakeapp: any name, and your token as the password"'


def holds(request: Request, scope: Scope) -> bool:
    if isinstance(request.auth, Token):
        return scope in request.auth.scopes
    return request.user.has_perm(PERMISSIONS[scope])


def caller(request: Request) -> str:
    return request.auth.name if isinstance(request.auth, Token) else str(request.user)


class HasScope(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        self.message = f"This needs the scope '{view.scope}'."
        return holds(request, view.scope)


class HasAnyScope(BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return any(holds(request, scope) for scope in Scope)


class TokenRate(BaseThrottle):
    """Counts each token's requests in the current minute. The count is atomic, and shared by all web processes."""

    def allow_request(self, request: Request, view: Any) -> bool:
        if not isinstance(request.auth, Token):
            return True
        minute, self.second = divmod(time(), 60)
        key = f"requests:{request.auth.digest}:{minute:.0f}"
        try:
            cache.add(key, 0, timeout=120)
            return cache.incr(key) <= request.auth.requests_per_minute
        except RedisError:
            return True  # In an emergency, answers matter more than the limit.

    def wait(self) -> float:
        return 60 - self.second
