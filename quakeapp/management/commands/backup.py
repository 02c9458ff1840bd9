from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from modeling.errors import UserError
from quakeapp.accounts.models import audit
from quakeapp.runtime.backups import back_up


class Command(BaseCommand):
    help = "Write everything, models included, to one file. The site may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            back_up(file)
        except OSError as error:
            raise UserError(f"Cannot write {file}: {error.strerror}.") from error
        audit(None, "made a backup", file.name)
        self.stdout.write(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")
