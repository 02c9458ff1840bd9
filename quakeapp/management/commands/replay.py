import argparse
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.utils import timezone
from tqdm import tqdm

from modeling.errors import UserError
from quakeapp.changes.models import Mode
from quakeapp.connectors import replaying
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.coverage import Activity, Interval
from quakeapp.connectors.files import open_input
from quakeapp.connectors.importing import source_name
from quakeapp.connectors.management.options import add_post_options, add_reading_options, coverage_from, moment
from quakeapp.connectors.reading import Reading, Report
from quakeapp.connectors.recognition import post_contents, quake_contents
from quakeapp.connectors.saving import PostNews, PostWriter
from quakeapp.posts.models import Source
from quakeapp.posts.records import PostRecord
from quakeapp.quakes.models import Alias
from quakeapp.quakes.records import QuakeRecord

# An archive often begins with the first reaction to its quake.
LEAD = timedelta(hours=1)
LEAST_PAUSE_SECONDS = 0.5


def speed(text: str) -> float:
    if not float(text) >= 0.01:
        raise argparse.ArgumentTypeError("the speed must be 0.01 or more")
    return float(text)


class Command(BaseCommand):
    help = "Play an archive through the live pipeline, hiding USGS's intensities until they would have been known."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--quakes", type=Path, required=True, metavar="FILE")
        parser.add_argument("--posts", type=Path, required=True, metavar="FILE")
        parser.add_argument(
            "--speed", type=speed, default=60, metavar="X", help="1 is real time, inf no waiting (default: 60)"
        )
        parser.add_argument("--since", type=moment, metavar="T")
        parser.add_argument("--until", type=moment, metavar="T")
        parser.add_argument(
            "--quake-delay",
            type=int,
            choices=range(61),
            default=2,
            metavar="MINUTES",
            help="from a quake to its first report (default: 2)",
        )
        add_post_options(parser)
        add_reading_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from quakeapp import pipeline  # Slow to import, which --help should not be.

        self.stderr.style_func = None
        self.options = options
        self.reports: list[Report] = []
        self.activity = Activity()
        self.first_posts: list[PostRecord] = []
        self.deletions: list[PostNews] = []
        given = coverage_from(options)
        replaying.shelve(self.posts())
        if not (heard := self.activity.intervals()):
            raise UserError(f"{options['posts']} has no posts to play in that period.")
        coverage = self.clipped(heard if given is None else given)
        start, end = min(coverage + heard)[0], max(end for _, end in coverage + heard)
        quakes = self.quakes(start - LEAD, end)

        name = options["source"] or source_name(options["posts"].name, self.first_posts)
        writer = PostWriter(Source.objects.get_or_create(name=name)[0], Mode.REPLAY)
        # A post that its author has since deleted is not brought back.
        writer.save(self.deletions, timezone.now())
        events = replaying.as_announced(quakes, timedelta(minutes=options["quake_delay"]))
        caught_up = 0.0
        with tqdm(total=(end - start).total_seconds(), bar_format="{l_bar}{bar}|", leave=False, disable=None) as bar:
            for clock in replaying.play(events, writer, coverage, options["speed"]):
                bar.set_description(f"{clock:%Y-%m-%d %H:%M:%S} UTC", refresh=False)
                bar.update((min(max(clock, start), end) - start).total_seconds() - bar.n)
                # Workers may not be running. A replay too fast for the pipeline is assessed at fewer of its steps.
                if time.monotonic() - caught_up > LEAST_PAUSE_SECONDS:
                    pipeline.catch_up(start - LEAD, clock, quietly=True)
                    caught_up = time.monotonic()
        pipeline.catch_up(start - LEAD, end)
        posts = sum(count for _, _, count in self.activity.minutes.values())
        self.stdout.write(f"Played {len(quakes)} quakes and {posts} posts, as the source {name!r}.")
        if any(report.counts["rejected"] for report in self.reports):
            raise SystemExit(1)

    def read(self, path: Path, recognise: Any) -> Iterator[Any]:
        self.reports.append(report := Report(path.name))
        with open_input(path, self.options["encoding"]) as file:
            yield from Reading(file, recognise, Conventions.from_options(self.options), report, self.stderr.write)
        for note in report.notes:
            self.stderr.write(f"{path.name}: {note}")

    def posts(self) -> Iterator[PostRecord]:
        for record in self.read(self.options["posts"], post_contents):
            if not isinstance(record, PostRecord):
                self.deletions.append(record)
            elif self.clipped([(record.created_at, record.created_at)]):
                record.lang = record.lang or self.options["lang"] or ""
                self.activity.add(record.created_at)
                if len(self.first_posts) < 20:
                    self.first_posts.append(record)
                yield record

    def quakes(self, start: datetime, end: datetime) -> list[QuakeRecord]:
        records = self.read(self.options["quakes"], quake_contents)
        quakes = [each for each in records if isinstance(each, QuakeRecord) and start <= each.time <= end]
        if known := Alias.objects.filter(code__any=[quake.id for quake in quakes]).count():
            self.stderr.write(
                f"{known} of these quakes are stored already, and stay in view: a fresh QUAKEAPP_HOME hides them."
            )
        return quakes

    def clipped(self, intervals: list[Interval]) -> list[Interval]:
        since, until = self.options["since"], self.options["until"]
        cut = ((max(start, since or start), min(end, until or end)) for start, end in intervals)
        return [(start, end) for start, end in cut if start <= end]
