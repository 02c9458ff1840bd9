"""Posts from files and from the database, as the frames that the damage classifiers learn from."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from django.db.models import Value

from annotation.snapshots import read_snapshot, take_snapshot
from modeling.damage.labels import EVALUATED_LANGUAGES
from modeling.errors import TooLittleDataError
from modeling.text.polarity import NEGATIVE, NEUTRAL, POLARITIES, POSITIVE
from quakeapp.connectors import values
from quakeapp.connectors.corpora import plain, read_corpus
from quakeapp.connectors.files import Row
from quakeapp.connectors.tables import read_table
from quakeapp.posts.models import Post

COLUMNS = ["text", "label", "event", "lang", "category", "source"]
POST_COLUMNS = ["text", "lang", "polarity"]
# Parsing this many takes about two minutes.
LEXICON_POSTS = 50_000
# How a command takes files and folders.
PATHS: dict[str, Any] = {"type": Path, "nargs": "+", "action": "extend", "default": [], "metavar": "FILE"}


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


def stored_corpus() -> tuple[pd.DataFrame, pd.DataFrame, str]:
    """The install's own corpus: its training rows, its evaluation rows, and the digest of their snapshot."""
    snapshot = take_snapshot()
    training, evaluation = (side.assign(category="", source="") for side in read_snapshot(snapshot))
    return training, evaluation, snapshot.digest


def read_posts(paths: Iterable[Path]) -> pd.DataFrame:
    """Posts with no damage label, as `text`, `lang` and `polarity`, from tables of which only `text` is required."""
    rows = []
    for file in files_in(paths):
        with read_table(file, {"text": plain.COLUMNS["text"]}, ["text"]) as table:
            for line, row in table:
                try:
                    rows.append((values.post_text(row.get("text")), values.language(row.get("lang")), _polarity(row)))
                except ValueError as error:
                    table.reject(line, str(error))
    return pd.DataFrame([row for row in rows if row[0]], columns=POST_COLUMNS)


def stored_posts() -> pd.DataFrame:
    """The latest stored posts, in the form of `read_posts`."""
    latest = Post.objects.filter(description__lang__in=EVALUATED_LANGUAGES).order_by("-pk")[:LEXICON_POSTS]
    return pd.DataFrame(latest.values_list("text", "description__lang", Value("")), columns=POST_COLUMNS)


def _polarity(row: Row) -> str:
    if "opos" in row:
        # SENTIPOLC marks the two polarities apart, and a post may have both.
        return {("1", "0"): POSITIVE, ("0", "1"): NEGATIVE}.get((row["opos"], row.get("oneg", "")), NEUTRAL)
    return POLARITIES.get(values.text(row.get("polarity")).lower(), "")
