from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandParser
from django.db import transaction
from django.utils import timezone

from modeling.errors import UserError
from quakeapp.accounts.models import Scope, Token, audit
from quakeapp.accounts.models.tokens import LIFETIME, REQUESTS_PER_MINUTE

MOST_DAYS = 3650


class Command(BaseCommand):
    help = "Create a partner's token for the API and print it, once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="Who the token is for.")
        parser.add_argument("--scope", action="append", choices=Scope.values, help="Repeatable (default: read).")
        parser.add_argument("--days", type=int, default=LIFETIME.days, help="Until it expires (default: %(default)s).")
        parser.add_argument(
            "--rate", type=int, default=REQUESTS_PER_MINUTE, help="Requests a minute (default: %(default)s)."
        )

    def handle(self, *args: Any, name: str, scope: list[str] | None, days: int, rate: int, **options: Any) -> None:
        if not 0 < days <= MOST_DAYS:
            raise UserError(f"A token lasts from 1 to {MOST_DAYS} days.")
        token = Token(name=name.strip(), requests_per_minute=rate, expires_at=timezone.now() + timedelta(days=days))
        if scope:
            token.scopes = list(dict.fromkeys(scope))
        try:
            token.clean_fields(exclude=["digest", "hint", "last_used_at"])
        except ValidationError as error:
            faults = (f"{field.replace('_', ' ').capitalize()}: {why[0]}" for field, why in error.message_dict.items())
            raise UserError(" ".join(faults)) from None
        with transaction.atomic():
            secret = token.issue()
            audit(None, "added token", token, token.terms)
        self.stderr.write(token.terms, style_func=str)
        self.stdout.write(secret)
