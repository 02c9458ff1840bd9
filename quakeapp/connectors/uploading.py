"""Previews and imports the files that are uploaded in the admin."""

import logging
from typing import Any

from django.db import OperationalError

from modeling.errors import UserError
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.coverage import read_coverage
from quakeapp.connectors.files import InputFile
from quakeapp.connectors.importing import Import, PostImport, QuakeImport
from quakeapp.connectors.models import Upload
from quakeapp.connectors.reading import Reading, Report
from quakeapp.posts.records import PostRecord
from quakeapp.quakes.records import CellRecord, QuakeRecord
from quakeapp.runtime.database import session_lock

logger = logging.getLogger(__name__)

SHOWN, TRIED = 10, 1000
SHOWN_FIELDS: dict[type, tuple[str, ...]] = {
    PostRecord: ("created_at", "text", "author", "author_location", "lat", "lon", "lang"),
    QuakeRecord: ("id", "time", "lat", "lon", "depth", "mag", "place", "kind", "cdi", "mmi"),
    CellRecord: ("box", "size_km", "cdi", "responses"),
}


def job_for(upload: Upload) -> Import:
    options = upload.options
    conventions = Conventions.from_options(options)
    if upload.kind == Upload.Kind.QUAKES:
        return QuakeImport(conventions=conventions, quake=options["quake"])
    job = PostImport(conventions=conventions, source=options["source"], lang=options["lang"])
    if upload.coverage:
        with upload.coverage.open("rb") as stored:
            job.coverage = read_coverage(InputFile("The coverage file", stored), conventions)
    return job


def preview(upload: Upload) -> dict[str, Any]:
    """Read the first rows as the import will, and store nothing."""
    report = Report(upload.name)
    records: list[Any] = []
    try:
        job = job_for(upload)
        with upload.file.open("rb") as stored:
            file = InputFile(upload.name, stored, upload.options["encoding"])
            reading = Reading(file, job.recognise, job.conventions, report)
            records = [record for record in reading.records(limit=TRIED) if type(record) in SHOWN_FIELDS]
    except UserError as error:
        report.error = str(error)
    fields = SHOWN_FIELDS[type(records[0])] if records else ()
    columns = [name for name in fields if any(getattr(record, name) not in (None, "") for record in records)]
    rows = [[getattr(record, name) for name in columns] for record in records[:SHOWN]]
    return {"report": report.as_json(), "columns": [name.replace("_", " ") for name in columns], "rows": rows}


def import_queued() -> None:
    """An upload stays queued until it is done, so one whose worker died is simply imported again."""
    with session_lock("uploads"):
        for upload in Upload.objects.filter(state=Upload.State.QUEUED).order_by("pk"):
            upload.report, upload.state = _import(upload).as_json(), Upload.State.DONE
            upload.discard_files()
            upload.save()


def _import(upload: Upload) -> Report:
    try:
        job = job_for(upload)
        with upload.file.open("rb") as stored:
            report = job.read(InputFile(upload.name, stored, upload.options["encoding"]))
        job.finish()
    except UserError as error:
        return Report(upload.name, error=str(error))
    except OperationalError:
        raise  # The database is at fault, not the file, which stays queued.
    except Exception:
        logger.exception("The upload %s failed.", upload.pk)
        return Report(upload.name, error="The import broke off with an error; the server's log has the details.")
    return report
