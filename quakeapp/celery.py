import os

from celery import Celery, Task
from celery.signals import task_prerun
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "quakeapp.settings")

app = Celery("quakeapp")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()


@task_prerun.connect
def check_connection(task: Task, **details: object) -> None:
    """Workers keep their connections, so one that the server has dropped must be noticed, as it is for a request."""
    if not task.request.is_eager:
        close_old_connections()
