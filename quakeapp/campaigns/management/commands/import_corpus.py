import json
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from modeling.errors import UserError
from quakeapp.campaigns.files import DEFAULT_CAMPAIGN, OUTCOMES, import_file

COMPLAINTS_SHOWN = 20


class Command(BaseCommand):
    help = "Read labelled posts, or posts to label, into a campaign. The format is recognised from the content."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--campaign", default="", help=f"created if need be (default: {DEFAULT_CAMPAIGN})")
        parser.add_argument("--event", default="", help="the disaster of the rows that name none")
        parser.add_argument("--encoding", default="", help="such as cp1252, if the one detected is wrong")
        parser.add_argument("--json", action="store_true", help="print the counts as JSON")

    def handle(self, *arguments: Any, **options: Any) -> None:
        counts: Counter[str] = Counter()
        faults = []

        def complain(fault: str) -> None:
            if counts["rejected"] <= COMPLAINTS_SHOWN:
                self.stderr.write(fault)

        for path in options["files"]:
            try:
                import_file(path, counts, complain, options["campaign"], options["event"], options["encoding"])
            except UserError as error:
                faults.append(str(error))

        summary = {"read": counts.total(), **{outcome: counts[outcome] for outcome in OUTCOMES}}
        plain = ", ".join(f"{name} {count}" for name, count in summary.items())
        self.stdout.write(json.dumps(summary) if options["json"] else plain)
        if counts["rejected"]:
            faults.append(f"{counts['rejected']} of {counts.total()} rows were rejected; the others are stored.")
        if faults:
            raise UserError("\n".join(faults))
