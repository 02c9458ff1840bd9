from collections import Counter
from datetime import datetime
from typing import Any

import httpx
from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.utils import timezone
from tqdm import tqdm

from modeling.errors import UserError
from quakeapp.changes.models import Mode
from quakeapp.connectors.live import http, usgs
from quakeapp.connectors.management.options import moment
from quakeapp.connectors.models import Feed
from quakeapp.connectors.saving import save_quakes


class Command(BaseCommand):
    help = "Fetch USGS's earthquakes of any period, with their intensities."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--since", type=moment, required=True, metavar="T")
        parser.add_argument("--until", type=moment, metavar="T", help="default: now")
        parser.add_argument("--min-magnitude", type=float, default=2.0, metavar="M", help="default: 2")
        parser.add_argument("--cells", action="store_true", help="also fetch the DYFI cells of those that were felt")

    def handle(self, *args: Any, since: datetime, min_magnitude: float, cells: bool, **options: Any) -> None:
        until = options["until"] or timezone.now()
        if settings.OFFLINE or settings.EXERCISE:
            raise UserError("USGS is not asked offline or in an exercise.")
        if until <= since:
            raise UserError("--since must come before --until.")
        counts: Counter[str] = Counter()
        try:
            with http.client(Feed.objects.get(name=Feed.Name.USGS).addresses.split()[0]) as client:
                pages = usgs.search(client, since, until, minmagnitude=min_magnitude)
                for news in tqdm(pages, unit=" pages", leave=False, disable=None):
                    counts.update(save_quakes(news, Mode.BACKFILL, timezone.now()))
                if cells:
                    felt = usgs.lacking_cells().filter(time__range=(since, until), mag__gte=min_magnitude)
                    for quake in tqdm(felt, unit=" quakes", leave=False, disable=None):
                        usgs.fetch_cells(client, quake)
        except (http.ServiceError, httpx.HTTPError, ValueError) as error:
            raise UserError(
                f"USGS could not be read ({error}); what came so far is stored, so just try again."
            ) from None
        self.stdout.write(", ".join(f"{name} {counts[name]}" for name in ("added", "updated", "skipped")))
