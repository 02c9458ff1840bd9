import os
import warnings

from celery import Celery
from celery.exceptions import SecurityWarning

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "quakeapp.settings")
# Django's checks import every page, which no worker needs.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
# Its warning about root is for workers that unpickle messages, and ours take only JSON.
warnings.filterwarnings("ignore", category=SecurityWarning)

app = Celery("quakeapp")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()
