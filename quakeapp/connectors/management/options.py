"""What the commands that read files have in common."""

import argparse
import json
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.core.management.base import BaseCommand, CommandParser
from tqdm import tqdm

from modeling.errors import UserError
from quakeapp.connectors import values
from quakeapp.connectors.conventions import DAY_FIRST, MONTH_FIRST, Conventions
from quakeapp.connectors.coverage import Interval, read_coverage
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


def language(tag: str) -> str:
    if not (code := values.language(tag)):
        raise argparse.ArgumentTypeError(f"{tag!r} is not a language code such as es")
    return code


def moment(text: str) -> datetime:
    try:
        return Conventions().time(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 2016-08-24T01:36") from None


def add_reading_options(parser: CommandParser) -> None:
    group = parser.add_argument_group("for files that leave room for doubt")
    group.add_argument("--timezone", type=zone, help="of times that state none, such as Europe/Rome (default: UTC)")
    group.add_argument("--dates", choices=[DAY_FIRST, MONTH_FIRST], help="how to read 03/04/2016")
    group.add_argument("--encoding", type=encoding, help="such as cp1252 (default: detected)")
    group.add_argument("--swap-coordinates", action="store_true", help="latitude and longitude are swapped")
    group.add_argument("--ignore-ids", action="store_true", help="the ids are spoilt, as by a spreadsheet's rounding")


def add_post_options(parser: CommandParser) -> None:
    parser.add_argument("--source", type=values.text, default="", metavar="NAME", help="default: each file is its own")
    parser.add_argument("--lang", type=language, metavar="L", help="the language of posts that state none")
    parser.add_argument(
        "--coverage", type=Path, metavar="CSV", help="start,end of the times observed (default: inferred)"
    )


def coverage_from(options: dict[str, Any]) -> list[Interval] | None:
    if not options["coverage"]:
        return None
    with open_input(options["coverage"]) as file:
        return read_coverage(file, Conventions.from_options(options))


class ImportCommand(BaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--json", action="store_true", help="print the report as JSON")
        add_reading_options(parser)

    def run(self, job: Import, options: dict[str, Any]) -> None:
        self.stderr.style_func = None
        job.conventions = Conventions.from_options(options)
        job.on_reject = self.tell
        for path in options["files"]:
            try:
                self.read(job, path, options["encoding"])
            except UserError as error:
                job.reports.append(Report(path.name, error=str(error)))
        job.finish()
        self.conclude(job.reports, options["json"])

    def read(self, job: Import, path: Path, encoding: str) -> None:
        with open_input(path, encoding) as file:
            bar = tqdm(desc=file.name, total=file.size, unit="B", unit_scale=True, leave=False, disable=None)
            with bar:
                job.read(file, on_batch=lambda: bar.update(file.stored.tell() - bar.n))

    def tell(self, message: str) -> None:
        with tqdm.external_write_mode():
            self.stderr.write(message)

    def conclude(self, reports: list[Report], as_json: bool) -> None:
        for report in reports:
            if report.format and not report.error:
                source = f", as the source {report.source!r}" if report.source else ""
                self.tell(f"{report.file}: {report.format}{source}.")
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
