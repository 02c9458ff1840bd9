from collections.abc import Iterator
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.db.models import Count, QuerySet, Window

from modeling.errors import UserError
from quakeapp.accounts.models import audit
from quakeapp.connectors.management.options import moment
from quakeapp.connectors.output import FORMATS, write_table
from quakeapp.posts.models import Post, Source

# After the id, the columns of a plain table, so that `import posts` reads them back.
FIELDS = {
    "created_at": "created_at",
    "user": "author",
    "user_location": "author_location",
    **{name: name for name in ("lat", "lon", "lang", "text", "network", "permalink", "media", "repost_of")},
    "received_at": "received_at",
}


class Command(BaseCommand):
    help = "Write the stored posts to standard output, oldest first. Erased posts are left out."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", choices=FORMATS, default="csv")
        parser.add_argument("--source", metavar="NAME")
        parser.add_argument("--since", type=moment, metavar="T")
        parser.add_argument("--until", type=moment, metavar="T")

    def handle(self, *args: Any, format: str, source: str | None, **options: Any) -> None:
        posts = Post.objects.filter(erased_at=None)
        names = dict(Source.objects.values_list("pk", "name"))
        if source:
            if not (chosen := [pk for pk, name in names.items() if name == source]):
                raise UserError(f"There is no source {source!r}; there are: {', '.join(names.values()) or 'none'}.")
            posts = posts.filter(sources__contains=chosen)
        if options["since"]:
            posts = posts.filter(created_at__gte=options["since"])
        if options["until"]:
            posts = posts.filter(created_at__lte=options["until"])
        audit(None, "exported posts", source or "all sources")
        write_table(self.stdout, ["id", *FIELDS, "source"], rows(posts, names), format)


def rows(posts: QuerySet[Post], source_names: dict[int, str]) -> Iterator[tuple[Any, ...]]:
    """Two tables may have numbered their rows alike. In one file, such ids are told apart by their source."""
    counted = posts.annotate(sharing=Window(Count("pk"), partition_by=["network", "external_id"]))
    stored = counted.order_by("created_at", "pk").values_list("external_id", "sharing", "sources", *FIELDS.values())
    for post_id, sharing, sources, *row in stored.iterator():
        source = source_names.get(sources[0], "")
        yield f"{source}/{post_id}" if post_id and sharing > 1 else post_id, *row, source
