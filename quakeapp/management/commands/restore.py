from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import connection

from modeling.errors import UserError
from quakeapp import installation
from quakeapp.accounts.models import audit
from quakeapp.runtime.backups import own_tables, restore

# What any command puts into a new home by itself.
SET_UP = {
    *("django_migrations", "django_content_type", "auth_permission", "auth_group", "auth_group_permissions"),
    *("places_town", "places_country", "registry_modelversion", "registry_modelfile"),
    *("changes_change", "changes_cursor", "connectors_keyword", "connectors_feed"),
}


class Command(BaseCommand):
    help = "Read a backup into this home. A backup can run SQL, so restore only your own."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="Replace the data that is here.")

    def handle(self, *args: Any, file: Path, overwrite: bool, **options: Any) -> None:
        if not file.is_file():
            raise UserError(f"There is no file {file}.")
        with settings.HOME.exclusively():
            if not overwrite and any(has_rows(table) for table in own_tables() if table not in SET_UP):
                raise UserError("This home already holds data: restore into an empty one, or add --overwrite.")
            restore(file)
            installation.prepare()
        audit(None, "restored a backup", file.name)
        self.stdout.write(f"Restored {file}.")


def has_rows(table: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT FROM {connection.ops.quote_name(table)} LIMIT 1")
        return cursor.fetchone() is not None
