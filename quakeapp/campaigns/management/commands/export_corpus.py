from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from annotation.models import Campaign, Item
from modeling.errors import UserError
from quakeapp.accounts.models import audit
from quakeapp.campaigns.files import export_lines
from quakeapp.connectors.output import FORMATS


class Command(BaseCommand):
    help = "Write the corpus with its votes, rulings and final labels. Importing the result loses nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=FORMATS, default="csv")
        parser.add_argument("--campaign", help="only this one")
        parser.add_argument("--ids-only", action="store_true", help="only source ids and final labels, for publishing")

    def handle(self, *arguments: Any, campaign: str | None, format: str, ids_only: bool, **options: Any) -> None:
        items = Item.objects.all()
        if campaign is not None:
            names = list(Campaign.objects.order_by("name").values_list("name", flat=True))
            if campaign not in names:
                raise UserError(f"There is no campaign {campaign!r}; there are: {', '.join(names) or 'none'}.")
            items = items.filter(campaign__name=campaign)
        audit(None, "exported the corpus", campaign or "every campaign")
        for line in export_lines(items, format, ids_only):
            self.stdout.write(line)
