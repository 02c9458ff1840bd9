"""Retraining that starts by itself, when enough new labels or USGS values have arrived."""

from typing import Any

from django.db import transaction
from django.db.models import Q

from annotation.models import Item
from quakeapp.quakes.models import Quake
from quakeapp.training import runs
from quakeapp.training.models import Job, Schedule

SCHEDULER = "(schedule)"


def answers(schedule: Schedule) -> int:
    if schedule.model == Schedule.Model.DAMAGE:
        return Item.objects.labelled().count()
    return Quake.objects.assessable().with_usgs().filter(Q(cdi_usgs__isnull=False)).count()


def job_of(schedule: Schedule) -> tuple[Job, dict[str, Any]]:
    """What the retraining form gives when it is left as it is."""
    if schedule.model in (Job.DAMAGE, Job.INTENSITY):
        return Job(schedule.model), {"method": "default"}
    return Job.INTENSITY, {"method": "paper", "group": schedule.model}


@transaction.atomic
def start_due() -> None:
    for schedule in Schedule.objects.filter(is_enabled=True).select_for_update(skip_locked=True):
        count, is_busy = answers(schedule), schedule.last_run and not schedule.last_run.is_finished
        if count >= schedule.counted + schedule.threshold and not is_busy:
            schedule.last_run, schedule.counted = runs.start(*job_of(schedule), SCHEDULER), count
        # Erasures lower the count, and must not put the next run off.
        schedule.counted = min(schedule.counted, count)
        schedule.save(update_fields=["last_run", "counted"])
