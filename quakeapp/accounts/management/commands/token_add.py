from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from modeling.errors import UserError
from quakeapp.accounts.models import Token


class Command(BaseCommand):
    help = "Create a partner's read token for the API and print it, once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="Who the token is for.")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        if not 0 < len(name.strip()) <= 150:
            raise UserError("A token's name has 1 to 150 characters.")
        self.stdout.write(Token.objects.issue(name.strip()))
