"""The work of each kind of run. Imports are late, so that a run loads only the libraries of its own model."""

import logging
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction

from modeling.errors import UserError
from quakeapp.registry.models import ModelVersion
from quakeapp.training.comparison import compare
from quakeapp.training.models import Job, Run, State, Verdict
from quakeapp.training.progress import RunLog, stage
from quakeapp.training.promotion import promote

logger = logging.getLogger(__name__)


def perform(run: Run) -> None:
    row, log = Run.objects.filter(pk=run.pk), RunLog(run)
    logging.root.addHandler(log)
    try:
        version = ModelVersion.objects.get(pk=run.options["version"]) if run.job == Job.COMPARE else make(run)
        row.update(version=version)
        comparison = compare(version)
        stage(100, str(comparison))
        with transaction.atomic():
            may_promote = run.schedules.filter(promotes=True).exists() and comparison.verdict == Verdict.BETTER
            if row.finish(State.DONE) and may_promote:
                promote(version, run.started_by)
    except UserError as error:
        row.finish(State.FAILED, str(error))
    except Exception as error:
        logger.exception("The run failed.")
        row.finish(State.FAILED, f"Something unexpected went wrong ({type(error).__name__}). The log has the details.")
    finally:
        logging.root.removeHandler(log)


def make(run: Run) -> ModelVersion:
    with TemporaryDirectory() as folder:
        WRITERS[run.job](run, Path(folder))
        return ModelVersion.objects.register(Path(folder), created_by=run.started_by)


def write_damage(run: Run, folder: Path) -> None:
    from quakeapp.training import classifier

    classifier.retrain(folder, **run.options)


def write_intensity(run: Run, folder: Path) -> None:
    from quakeapp.training import intensity

    intensity.retrain(folder, **run.options)


def write_step(run: Run, folder: Path) -> None:
    from quakeapp.training import intensity

    intensity.take_step(folder, ModelVersion.objects.get(pk=run.options["version"]), run.options["step"])


def write_upload(run: Run, folder: Path) -> None:
    from quakeapp.training import archives, inspection

    assert run.upload
    stage(10, "Unpacking")
    archives.unpack(bytes(run.upload), folder)
    stage(40, "Trying the model out")
    inspection.inspect(folder)


WRITERS: dict[str, Callable[[Run, Path], None]] = {
    Job.DAMAGE: write_damage,
    Job.INTENSITY: write_intensity,
    Job.STEP: write_step,
    Job.UPLOAD: write_upload,
}
