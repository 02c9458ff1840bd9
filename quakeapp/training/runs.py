"""Starts runs, and watches over each from the training worker."""

import os
import signal
import subprocess
from contextlib import suppress
from typing import Any

from celery import current_app
from django.db import transaction
from django.utils import timezone

from quakeapp.accounts.models import audit
from quakeapp.runtime.parts import PYTHON
from quakeapp.runtime.supervisor import end_with_parent
from quakeapp.training.models import Job, Run, State

# Live work wins a contested core three times out of four, and training still gets on.
NICENESS = 5


@transaction.atomic
def start(job: Job, options: dict[str, Any], by: str, upload: bytes | None = None) -> Run:
    """Asking for what is already under way gives that run."""
    details = {"started_by": by, "upload": upload}
    run, is_new = Run.objects.unfinished().get_or_create(job=job, options=options, defaults=details)
    if is_new:
        audit(by, "started training run", run)
        transaction.on_commit(lambda: send(run.pk), robust=True)
    return run


def send(pk: int) -> None:
    # It may expire, because waiting runs are sent again on every round.
    current_app.send_task("quakeapp.training.tasks.supervise_run", [pk], expires=60)


@transaction.atomic
def cancel(run: Run, by: str) -> None:
    if Run.objects.filter(pk=run.pk).finish(State.CANCELLED, f"Cancelled by {by}."):
        audit(by, "cancelled training run", run)


def supervise(pk: int) -> None:
    """The work gets a process of its own, which can be stopped at any moment and gives its memory back."""
    row = Run.objects.filter(pk=pk)
    if not row.filter(state=State.QUEUED).update(state=State.RUNNING, stage="Starting", heard_at=timezone.now()):
        return
    process = subprocess.Popen([*PYTHON, "django", "perform_run", str(pk)], preexec_fn=end_with_parent)
    try:
        with suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + NICENESS)
        while process.returncode is None and row.filter(state=State.RUNNING).update(heard_at=timezone.now()):
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
    finally:
        process.kill()
    row.finish(State.FAILED, cause_of(process.wait()))


def cause_of(status: int) -> str:
    if status == -signal.SIGKILL:
        return "The training process was killed, as happens when the machine runs out of memory."
    ending = signal.strsignal(-status) if status < 0 else f"status {status}"
    return f"The training process ended unexpectedly ({ending}). The site's own log may say why."
