from datetime import UTC, datetime
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from modeling.errors import UserError
from quakeapp.assessment.models import PendingBatch, PendingQuake


def time(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class Command(BaseCommand):
    help = "Give every stored post its first score, and every quake its features and assessment."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--since", type=time, help="Only quakes from this time on: ISO 8601, UTC by default.")
        parser.add_argument("--until", type=time, help="Only quakes up to this time.")

    def handle(self, *args: Any, since: datetime | None, until: datetime | None, **options: Any) -> None:
        from quakeapp.pipeline import catch_up  # Slow to import, which --help should not be.

        if since and until and since > until:
            raise UserError("--since is later than --until.")
        done = catch_up(since, until)
        posts, quakes = (queue.objects.exclude(error="").count() for queue in (PendingBatch, PendingQuake))
        if posts or quakes:
            raise UserError(f"{posts:,} posts and {quakes:,} quakes failed and were set aside; the rest are done.")
        self.stdout.write(f"Scored {done['posts']:,} posts and assessed {done['quakes']:,} quakes.")
