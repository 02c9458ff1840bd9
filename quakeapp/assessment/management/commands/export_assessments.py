from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from quakeapp.assessment.listing import quakes_with_predictions
from quakeapp.connectors.output import FORMATS, write_table

COLUMNS = [
    *("time", "mag", "posts", "basis", "cdi_predicted", "cdi_low", "cdi_high", "p_felt", "p_strong"),
    *("mmi_predicted", "cdi_from_posts", "cdi_usgs", "mmi_usgs", "cdi_seismic", "lat", "lon", "depth", "place"),
    *("as_of", "mode", "model_version", "in_sample", "explanation"),
]


class Command(BaseCommand):
    help = "Write each assessed quake's latest assessment to standard output, oldest quake first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=FORMATS, default="csv")

    def handle(self, *args: Any, format: str, **options: Any) -> None:
        quakes = quakes_with_predictions().filter(latest__isnull=False).order_by("time", "pk")
        write_table(self.stdout, ["id", *COLUMNS], quakes.values_list("code", *COLUMNS).iterator(), format)
