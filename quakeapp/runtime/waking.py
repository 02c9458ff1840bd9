"""Asks a worker to run a task that finds its own work in the tables."""

from typing import Any

from celery import Task, current_app, uuid
from celery.signals import task_prerun
from django.core.cache import cache
from django.db import close_old_connections

# If a message is lost, or waits for longer, the scheduler's next round sends another.
SECONDS = 10


def wake(task: str, seconds: float = SECONDS) -> None:
    """One waiting message is enough. In a surge, more would crowd the other tasks out of its queue."""
    message = uuid()
    if cache.add(f"waking:{task}", message, seconds):
        current_app.send_task(task, task_id=message, expires=seconds)


@task_prerun.connect
def note_start(task: Task, **details: Any) -> None:
    # Workers keep their connections, so one that the server has dropped must be noticed, as it is for a request.
    if not task.request.is_eager:
        close_old_connections()
    if cache.get(f"waking:{task.name}") == task.request.id:
        cache.delete(f"waking:{task.name}")
