"""Reads labelled posts, or posts to label, recognising the corpus or tool that a file comes from by its columns."""

from collections.abc import Callable, Iterator
from pathlib import Path

from annotation.records import CorpusRecord
from quakeapp.connectors.corpora import doccano, exported, label_studio, plain, published
from quakeapp.connectors.files import Reject, refuse
from quakeapp.connectors.tables import read_table

__all__ = ["read_corpus"]


def read_corpus(
    path: Path | str, reject: Reject = refuse, skip: Callable[[], None] = lambda: None, encoding: str = ""
) -> Iterator[CorpusRecord]:
    """The records of a file. `reject` hears of faulty rows, and `skip` of those with no text or no class of ours."""
    for record in _records(Path(path), reject, encoding):
        if record and record.text:
            yield record
        else:
            skip()


def _records(path: Path, reject: Reject, encoding: str) -> Iterator[CorpusRecord | None]:
    if doccano.is_download(path):
        yield from doccano.read_download(path, reject)
        return
    with read_table(path, plain.COLUMNS, reject=reject, encoding=encoding) as table:
        columns = set(table.header)
        if {"data", "annotations"} <= columns:
            yield from plain.parse_rows(table, label_studio.parse_task)
            return
        plain.require_text(table)
        if {"annotator", "annotation_id"} <= columns:
            yield from plain.pool_votes(plain.parse_rows(table, label_studio.parse_annotation))
        elif {"votes", "imported_label"} <= columns:
            yield from plain.parse_rows(table, exported.parse_row)
        else:
            yield from plain.parse_rows(table, published.parser_for(columns, path) or plain.parse_row)
