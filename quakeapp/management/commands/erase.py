from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from modeling.errors import UserError
from quakeapp.accounts.models import audit
from quakeapp.campaigns import tasks as campaigns
from quakeapp.changes.models import Kind, Setback
from quakeapp.incidents import following as incidents
from quakeapp.posts.erasure import erase
from quakeapp.posts.models import Post, Source


class Command(BaseCommand):
    help = "Blank a post, or all of an author's, everywhere that it is held. Backups made earlier still hold it."

    def add_arguments(self, parser: CommandParser) -> None:
        whose = parser.add_mutually_exclusive_group(required=True)
        whose.add_argument("--post", help="The post's id on its network, or its address.")
        whose.add_argument("--author", help="The author, as `export posts` shows them.")
        parser.add_argument("--source", help="Only in this source: a plain table's ids are unique only within it.")

    def handle(self, *args: Any, post: str | None, author: str | None, source: str | None, **options: Any) -> None:
        if not (post or author):
            raise UserError("Name the post or the author.")
        posts = Post.objects.filter(
            Q(external_id=post) | Q(permalink=post) if post else Q(author=author), erased_at=None
        )
        if source:
            posts = posts.filter(sources__overlap=list(Source.objects.filter(name=source).values_list("pk", flat=True)))
        if post and posts.count() > 1:
            raise UserError(f"Several posts have the id {post}: choose one with --source.")
        with transaction.atomic():
            count = erase(posts, timezone.now())
            if not count:
                raise UserError("No stored post matches.")
            # Not who: the log must not keep what was to be forgotten.
            audit(None, "erased posts", f"{count} on request")
        # At once, in case no worker is running to do it.
        campaigns.follow_changes()
        incidents.catch_up()
        if setback := Setback.objects.filter(change__kind=Kind.ERASED).first():
            raise UserError(f"The posts are blanked, but not yet all of their copies: {setback}. `up` keeps trying.")
        self.stdout.write(f"Posts erased: {count}.")
