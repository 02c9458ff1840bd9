from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from quakeapp.accounts.models import Scope, Token, audit


class TokenForm(forms.ModelForm):
    scopes = forms.MultipleChoiceField(choices=Scope.choices, initial=[Scope.READ], widget=forms.CheckboxSelectMultiple)

    class Media:
        css = {"all": ["api/token.css"]}


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin):
    form = TokenForm
    list_display = ["name", "hint", "scope_names", "works", "expires_at", "last_used_at"]
    search_fields = ["name", "hint"]
    actions = ["revoke"]

    @admin.display(description="scopes")
    def scope_names(self, token: Token) -> str:
        return ", ".join(token.scopes)

    @admin.display(boolean=True)
    def works(self, token: Token) -> bool:
        return not token.revoked and token.expires_at > timezone.now()

    @admin.action(description="Revoke the selected tokens", permissions=["change"])
    def revoke(self, request: HttpRequest, tokens: QuerySet[Token]) -> None:
        for token in tokens.filter(revoked=False):
            audit(request.user, "revoked token", token)
        tokens.update(revoked=True)
        self.message_user(request, "Revoked. They stop working at once.")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # A revoked token stays, as a record of who had access.

    def save_model(self, request: HttpRequest, token: Token, form: TokenForm, change: bool) -> None:
        if change:
            token.save(update_fields=form.changed_data)
        else:
            token.secret = token.issue()  # type: ignore[attr-defined]

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        # A page and not a message, which would put the secret in a cookie.
        context = {**self.admin_site.each_context(request), "title": f"Token for {obj.name}", "token": obj}
        return render(request, "api/token_added.html", context)
