from celery import shared_task

from quakeapp.training import runs, schedules
from quakeapp.training.models import Run, State


@shared_task
def supervise_run(pk: int) -> None:
    runs.supervise(pk)


@shared_task
def look_after() -> None:
    Run.objects.fail_abandoned()
    for pk in Run.objects.filter(state=State.QUEUED).order_by("pk").values_list("pk", flat=True):
        runs.send(pk)
    schedules.start_due()
