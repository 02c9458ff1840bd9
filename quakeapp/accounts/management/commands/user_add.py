import sys
from getpass import getpass
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.db import transaction

from modeling.errors import UserError
from quakeapp.accounts.forms import AccountForm
from quakeapp.accounts.models import audit
from quakeapp.accounts.roles import Role, grant


class Command(BaseCommand):
    help = "Create an account with a role."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--email", default="", help="Where a link to reset the password can be sent.")
        parser.add_argument("--password-stdin", action="store_true", help="Read the password from standard input.")

    def handle(self, *args: Any, name: str, role: str, email: str, password_stdin: bool, **options: Any) -> None:
        if password_stdin:
            password = repeated = sys.stdin.readline().rstrip("\r\n")
        elif sys.stdin.isatty():
            password, repeated = getpass("Password: "), getpass("Password again: ")
        else:
            raise UserError("There is no terminal to ask for a password: pipe it in with --password-stdin.")
        if not password:
            raise UserError("The password is empty.")

        form = AccountForm({"username": name, "email": email, "password1": password, "password2": repeated})
        if not form.is_valid():
            raise UserError(" ".join(str(message) for messages in form.errors.values() for message in messages))
        with transaction.atomic():
            grant(form.save(), role)
            audit(None, "added user", name, f"Role: {role}")
        self.stdout.write(f"Added {name} as {role}.")
