"""doccano's download: a zip with a plain table for each annotator, or one named "all" for a shared project."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from annotation.records import CorpusRecord, VoteRecord
from modeling.errors import UserError
from quakeapp.connectors.corpora import plain
from quakeapp.connectors.files import MB, Reject
from quakeapp.connectors.tables import read_table

MAX_UNPACKED = 1024 * MB


def is_download(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and zipfile.is_zipfile(path)


def read_download(path: Path, reject: Reject) -> Iterator[CorpusRecord]:
    return plain.pool_votes(record for file in _unpack(path) for record in _read_member(file, reject))


def _unpack(path: Path) -> Iterator[Path]:
    try:
        with zipfile.ZipFile(path) as archive, TemporaryDirectory() as folder:
            members = [member for member in archive.infolist() if member.filename.endswith((".csv", ".json", ".jsonl"))]
            if not members:
                raise UserError(f"{path.name} holds no CSV, JSON or JSON Lines file.")
            if sum(member.file_size for member in members) > MAX_UNPACKED:
                raise UserError(f"{path.name} unpacks to more than the limit of {MAX_UNPACKED // MB} MB.")
            for member in members:
                yield Path(archive.extract(member, folder))
    except (zipfile.BadZipFile, zlib.error, RuntimeError):
        raise UserError(f"{path.name} is a damaged or encrypted zip file.") from None


def _read_member(file: Path, reject: Reject) -> Iterator[CorpusRecord]:
    with read_table(file, plain.COLUMNS, reject=lambda line, cause: reject(line, f"in {file.name}, {cause}")) as table:
        if not table.header:
            # This annotator has confirmed nothing yet.
            return
        if "comments" not in table.header:
            raise UserError(f"{file.name} is not from doccano; unpack the zip and import the files in it.")
        for record in filter(None, plain.parse_rows(table, plain.parse_row)):
            if record.label and file.stem != "all":
                record.votes, record.label = (VoteRecord(annotator=f"doccano:{file.stem}", label=record.label),), ""
            yield record
