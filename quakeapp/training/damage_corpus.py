"""Labelled posts as the frame that the damage classifiers learn from."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from modeling.errors import TooLittleDataError
from quakeapp.connectors.corpora import read_corpus

COLUMNS = ["text", "label", "event", "lang", "category", "source"]


def read_corpora(paths: Iterable[Path]) -> pd.DataFrame:
    """The labelled posts of these files and folders, less any that an export marks as set aside for evaluation."""
    rows = [
        (record.text, record.label, record.event, record.lang, record.category, record.source)
        for file in files_in(paths)
        for record in read_corpus(file)
        if record.label and not record.is_evaluation
    ]
    if not rows:
        raise TooLittleDataError("The corpus has no labelled posts: it needs a text column and a label column.")
    return pd.DataFrame(rows, columns=COLUMNS)


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        yield from sorted(filter(Path.is_file, path.rglob("[!.]*"))) if path.is_dir() else [path]
