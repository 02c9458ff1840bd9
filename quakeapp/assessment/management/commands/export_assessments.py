from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from quakeapp.assessment.listing import EXPORTED, assessed_quakes
from quakeapp.connectors.output import FORMATS, write_table


class Command(BaseCommand):
    help = "Write each assessed quake's latest assessment to standard output, oldest quake first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=FORMATS, default="csv")

    def handle(self, *args: Any, format: str, **options: Any) -> None:
        quakes = assessed_quakes().order_by("time", "pk")
        write_table(self.stdout, ["id", *EXPORTED], quakes.values_list("code", *EXPORTED).iterator(), format)
