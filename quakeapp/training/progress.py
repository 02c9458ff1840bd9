"""Training tells its progress to the log, which a command prints and a run stores."""

import logging

from django.db.models import Value
from django.db.models.functions import Concat
from django.utils import timezone

from quakeapp.training.models import Run

logger = logging.getLogger(__name__)


def stage(percent: int, message: str) -> None:
    logger.info("%s", message, extra={"percent": percent})


class RunLog(logging.Handler):
    def __init__(self, run: Run) -> None:
        super().__init__()
        self.row = Run.objects.filter(pk=run.pk)

    def emit(self, record: logging.LogRecord) -> None:
        line = f"{timezone.now():%H:%M:%S}  {self.format(record)}\n".replace("\0", "")
        progress = {"percent": record.percent, "stage": record.getMessage()} if hasattr(record, "percent") else {}
        self.row.update(log=Concat("log", Value(line), output_field=Run._meta.get_field("log")), **progress)
