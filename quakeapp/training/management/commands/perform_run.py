from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from quakeapp.training.jobs import perform
from quakeapp.training.models import Run


class Command(BaseCommand):
    help = "Do the work of one training run. The training worker calls this."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("run", type=int)

    def handle(self, *args: Any, run: int, **options: Any) -> None:
        perform(Run.objects.get(pk=run))
