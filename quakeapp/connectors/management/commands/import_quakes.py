from typing import Any

from quakeapp.connectors.importing import QuakeImport
from quakeapp.connectors.management.options import ImportCommand


class Command(ImportCommand):
    help = "Read earthquakes from USGS GeoJSON or CSV, QuakeML, FDSN text, EMSC JSON or any table, and DYFI cells."

    def handle(self, *args: Any, **options: Any) -> None:
        self.run(QuakeImport(), options)
