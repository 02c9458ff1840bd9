from django.contrib.auth.models import AnonymousUser
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from quakeapp.accounts.models import Token


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[AnonymousUser, Token]:
        if token := Token.objects.with_secret(key):
            return AnonymousUser(), token
        raise AuthenticationFailed("The token is unknown or has been revoked.")


class CanReadQuakes(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        return isinstance(request.auth, Token) or request.user.has_perm("quakes.view_quake")
