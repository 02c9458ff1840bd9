from typing import Any

from celery import beat

from quakeapp.runtime.waking import SECONDS, wake


class Scheduler(beat.Scheduler):
    """In memory: a schedule file would be a pickle, and one more thing that a power cut can damage."""

    def apply_async(self, entry: beat.ScheduleEntry, *args: Any, **options: Any) -> None:
        wake(entry.task, max(SECONDS, entry.schedule.seconds))
