import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "quakeapp.settings")

app = Celery("quakeapp")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()
