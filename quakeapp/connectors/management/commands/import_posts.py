import argparse
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from quakeapp.connectors import values
from quakeapp.connectors.coverage import read_coverage
from quakeapp.connectors.importing import PostImport
from quakeapp.connectors.management.options import ImportCommand, conventions_from


def language(tag: str) -> str:
    if not (code := values.language(tag)):
        raise argparse.ArgumentTypeError(f"{tag!r} is not a language code such as es")
    return code


class Command(ImportCommand):
    help = "Read posts from a table, from an archive of Twitter, X, Bluesky or Mastodon, or from a list of tweet ids."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--source", metavar="NAME", help="one source for all the files (default: one for each)")
        parser.add_argument("--lang", type=language, metavar="L", help="the language of posts that state none")
        parser.add_argument(
            "--coverage", type=Path, metavar="CSV", help="start,end of the times observed (default: inferred)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        coverage = options["coverage"] and read_coverage(Path(options["coverage"]), conventions_from(options))
        self.run(
            PostImport(source=values.text(options["source"]), lang=options["lang"] or "", coverage=coverage), options
        )
