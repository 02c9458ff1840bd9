import time
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand
from django.utils import timezone

from modeling.errors import UserError
from quakeapp.exercise.playing import Player

STEP_SECONDS = 2


class Command(BaseCommand):
    help = "Play the exercise's scenario in real time. `demo` runs this in place of the live sources."

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.EXERCISE:
            raise UserError("Simulated data never goes into a real database: run `quakeapp demo`.")
        player = Player()
        while True:
            player.play_until(timezone.now())
            time.sleep(STEP_SECONDS)
