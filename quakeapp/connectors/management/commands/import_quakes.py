from typing import Any

from django.core.management.base import CommandParser

from quakeapp.connectors.importing import QuakeImport
from quakeapp.connectors.management.options import ImportCommand


class Command(ImportCommand):
    help = "Read earthquakes from USGS GeoJSON or CSV, QuakeML, FDSN text, EMSC JSON or any table, and DYFI cells."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--quake", metavar="ID", help="whose DYFI cells these are (default: the file's name up to _)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        self.run(QuakeImport(quake=options["quake"] or ""), options)
