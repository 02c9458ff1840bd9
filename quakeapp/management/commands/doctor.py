import shutil
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand
from django.db import connection
from redis import Redis, RedisError

from modeling.errors import UserError
from quakeapp.accounts import first_admin
from quakeapp.assessment import trained
from quakeapp.assessment.backlog import Backlog
from quakeapp.assessment.degradation import degraded_because
from quakeapp.registry.models import ModelVersion, Task

OK, NOTE, FAULT = "ok", "note", "FAULT"
LEAST_FREE_GB = 2

Findings = Iterator[tuple[str, str]]


class Command(BaseCommand):
    help = "Check the install. Exits with 1 if anything needs mending."

    def handle(self, *args: Any, **options: Any) -> None:
        faults = 0
        for check in (storage, services, models, work, people):
            for verdict, finding in check():
                self.stdout.write(f"{verdict:6}{finding}")
                faults += verdict == FAULT
        if faults:
            raise UserError(f"Faults found: {faults}.")


def storage() -> Findings:
    yield OK, f"quakeapp {version('quakeapp')}, with its data in {settings.HOME.path}"
    free = shutil.disk_usage(settings.HOME.path).free / 1e9
    yield OK if free >= LEAST_FREE_GB else FAULT, f"{free:,.1f} GB free on that disk"


def services() -> Findings:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT current_setting('server_version'), postgis_lib_version(),"
            " pg_size_pretty(pg_database_size(current_database()))"
        )
        yield OK, "PostgreSQL {} with PostGIS {}, holding {}".format(*cursor.fetchone())
    try:
        server: Any = Redis.from_url(settings.REDIS_URL, socket_timeout=5).info()
    except RedisError as error:
        yield FAULT, f"Redis does not answer: {error}"
        return
    yield OK, f"Redis {server['redis_version']}"
    if cause := degraded_because():
        yield FAULT, f"Posts get only their first score. {cause}"


def models() -> Findings:
    for task in (Task.DAMAGE, Task.INTENSITY):
        if not ModelVersion.objects.active(task):
            yield FAULT, f"No {task} model is active: promote one in the admin"
    for active in ModelVersion.objects.filter(is_active=True, task__in=trained.LOADERS).order_by("task", "group"):
        try:
            trained.load(active)
        except UserError as error:
            yield FAULT, f"{active} does not load, so roll it back in the admin. {error}"
        else:
            yield OK, f"{active} loads"


def work() -> Findings:
    backlog = Backlog.measure()
    waiting = f"{backlog.posts:,} posts and {backlog.quakes:,} quakes are waiting"
    if since := backlog.late_since():
        yield FAULT, f"{waiting}, live ones since {since:%Y-%m-%d %H:%M} UTC: are the workers running?"
    elif backlog.posts or backlog.quakes:
        yield NOTE, f"{waiting}: `up` or `assess` will do them"
    else:
        yield OK, "No work is waiting"
    if backlog.set_aside:
        yield (
            FAULT,
            f"{backlog.set_aside:,} posts or quakes failed and were set aside: the log shows it; `assess` retries",
        )


def people() -> Findings:
    if first_admin.is_needed():
        yield NOTE, "There is no admin yet: `up` prints a link, or run `user add NAME --role admin`"
    if not settings.EMAIL_HOST:
        yield NOTE, "No mail can be sent, for alerts or passwords: set QUAKEAPP_SMTP_URL"
