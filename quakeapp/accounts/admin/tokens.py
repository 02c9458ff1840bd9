from django.contrib import admin
from django.http import HttpRequest

from quakeapp.accounts.models import Token


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin):
    list_display = ["name", "created_at", "revoked"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # `token add` makes them, since the secret can be shown only once.
