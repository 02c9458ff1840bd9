from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from quakeapp.assessment.listing import assessed_quakes
from quakeapp.assessment.models import Features
from quakeapp.connectors.output import FORMATS, write_table

UNDEFINED = [None] * len(Features.NAMES)


class Command(BaseCommand):
    help = "Write each assessed quake's 45 features to standard output. They are empty where no source was listening."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=FORMATS, default="csv")

    def handle(self, *args: Any, format: str, **options: Any) -> None:
        quakes = assessed_quakes().order_by("time", "pk")
        stored = quakes.values_list("code", "features__values").iterator()
        write_table(
            self.stdout, ["id", *Features.NAMES], ([code, *(values or UNDEFINED)] for code, values in stored), format
        )
