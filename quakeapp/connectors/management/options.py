"""What the commands that read files have in common."""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.core.management.base import BaseCommand, CommandParser
from tqdm import tqdm

from modeling.errors import UserError
from quakeapp.connectors.conventions import DAY_FIRST, MONTH_FIRST, Conventions
from quakeapp.connectors.files import open_input
from quakeapp.connectors.importing import Import
from quakeapp.connectors.reading import COUNTS, Report


def zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise argparse.ArgumentTypeError(f"{name!r} is not a time zone such as Europe/Rome") from None


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name!r} is not an encoding such as utf-8 or cp1252") from None
    return name


def add_reading_options(parser: CommandParser) -> None:
    group = parser.add_argument_group("for files that leave room for doubt")
    group.add_argument("--timezone", type=zone, help="of times that state none, such as Europe/Rome (default: UTC)")
    group.add_argument("--dates", choices=[DAY_FIRST, MONTH_FIRST], help="how to read 03/04/2016")
    group.add_argument("--encoding", type=encoding, help="such as cp1252 (default: detected)")
    group.add_argument("--swap-coordinates", action="store_true", help="latitude and longitude are swapped")
    group.add_argument("--ignore-ids", action="store_true", help="the ids are spoilt, as by a spreadsheet's rounding")


def conventions_from(options: dict[str, Any]) -> Conventions:
    return Conventions(
        timezone=options["timezone"] or "",
        dates=options["dates"] or "",
        swap_coordinates=options["swap_coordinates"],
        ignore_ids=options["ignore_ids"],
    )


class ImportCommand(BaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--json", action="store_true", help="print the report as JSON")
        add_reading_options(parser)

    def run(self, job: Import, options: dict[str, Any]) -> None:
        self.stderr.style_func = None
        job.conventions = conventions_from(options)
        job.on_reject = self.tell
        for path in options["files"]:
            try:
                with (
                    open_input(path, options["encoding"]) as file,
                    tqdm(desc=file.name, total=file.size, unit="B", unit_scale=True, leave=False, disable=None) as bar,
                ):
                    job.on_batch = lambda file, bar=bar: bar.update(file.stored.tell() - bar.n)  # type: ignore[misc]
                    job.read(file)
            except UserError as error:
                job.reports.append(Report(path.name, error=str(error)))
        job.finish()
        self.conclude(job.reports, options["json"])

    def tell(self, message: str) -> None:
        with tqdm.external_write_mode():
            self.stderr.write(message)

    def conclude(self, reports: list[Report], as_json: bool) -> None:
        for report in reports:
            if report.format and not report.error:
                self.tell(
                    f"{report.file}: {report.format}" + (report.source and f", as the source {report.source!r}") + "."
                )
            for note in report.notes:
                self.tell(f"{report.file}: {note}")
            if report.error:
                self.tell(report.error)
        counts = sum((report.counts for report in reports), Counter())
        if as_json:
            files = [report.as_json() for report in reports]
            self.stdout.write(json.dumps({name: counts[name] for name in COUNTS} | {"files": files}))
        else:
            self.stdout.write(", ".join(f"{name} {counts[name]}" for name in COUNTS))
        if counts["rejected"] or any(report.error for report in reports):
            raise SystemExit(1)
