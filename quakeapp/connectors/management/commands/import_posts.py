from typing import Any

from django.core.management.base import CommandParser

from quakeapp.connectors.importing import PostImport
from quakeapp.connectors.management.options import ImportCommand, add_post_options, coverage_from


class Command(ImportCommand):
    help = "Read posts from a table, from an archive of Twitter, X, Bluesky or Mastodon, or from a list of tweet ids."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_post_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        self.run(
            PostImport(source=options["source"], lang=options["lang"] or "", coverage=coverage_from(options)), options
        )
