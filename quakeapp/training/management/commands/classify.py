import logging
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

import modeling.damage
from modeling.damage.labels import EVALUATED_LANGUAGES, LABELS, PROBABILITIES
from modeling.geo.mentions.context import finder_for
from modeling.text.language import identify
from modeling.text.resources import UnavailableError
from quakeapp.connectors import values
from quakeapp.connectors.corpora.plain import COLUMNS
from quakeapp.connectors.output import FORMATS, write_table
from quakeapp.connectors.tables import read_table
from quakeapp.places.finding import find_names
from quakeapp.registry.models import ModelVersion, Task
from quakeapp.runtime.servers import Postgres
from quakeapp.training.damage_encoding import THREADS

logger = logging.getLogger(__name__)

ANSWER = ["id", "label", *PROBABILITIES, "places"]
DETAILS = ["tags", "p_eyewitness", "p_bulletin", "is_repost", "lang", "evaluated_language"]
CHUNK = 1000


class Command(BaseCommand):
    help = "Label each post in a table as damage, no_damage or not_relevant, as the live pipeline would."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="A table with a text column.")
        parser.add_argument("--model", type=Path, metavar="DIR", help="A model's folder; by default the active model.")
        parser.add_argument("--fast", action="store_true", help="Give the first scores, without the encoder.")
        parser.add_argument("--details", action="store_true", help=f"Add the columns {', '.join(DETAILS)}.")
        parser.add_argument("--format", choices=FORMATS, default="csv")

    def needs_services(self, options: dict[str, Any]) -> bool:
        """A home with no database yet has only the shipped model, and is not set up just to say so."""
        return not options["model"] and bool(os.environ.get("DATABASE_URL") or Postgres(settings.HOME).folder.exists())

    def handle(self, *args: Any, **options: Any) -> None:
        posts = read_posts(options["file"])
        texts = posts["text"].tolist()
        folder = options["model"] or modeling.damage.SHIPPED
        if self.needs_services(options):
            version = ModelVersion.objects.active(Task.DAMAGE)
            folder, names = version.folder() if version else folder, find_names(texts)
        else:
            names = list(map(finder_for(texts).names, texts))
        posts["places"] = ["|".join(own) for own in names]
        if options["details"]:
            posts["lang"] = [lang or identify(text) for text, lang in zip(texts, posts["lang"], strict=True)]
            posts["evaluated_language"] = posts["lang"].isin(EVALUATED_LANGUAGES)

        columns = ANSWER + DETAILS * options["details"]
        answers = answer(posts, modeling.damage.load(folder), fast=options["fast"])
        rows = (row for chunk in answers for row in chunk[columns].itertuples(index=False))
        write_table(self.stdout, columns, rows, options["format"])
        if unread := posts["is_unreadable"].sum():
            raise CommandError(f"{unread} of the rows could not be read, and have no label.")


def read_posts(path: Path) -> pd.DataFrame:
    """Every row in order. Rows with no id are numbered from 1."""
    rows: list[tuple[str, str, str, bool]] = []

    def reject(line: int, cause: str, key: object = "") -> None:
        logger.warning("%s, line %s: %s.", path.name, line, cause)
        rows.append((str(key or len(rows) + 1)[: values.MAX_ID], "", "", True))

    with read_table(path, COLUMNS, ["text"], reject) as table:
        table.keeps_empty = True
        for line, row in table:
            try:
                key = values.text(row.get("id")) or str(len(rows) + 1)
                rows.append((key, values.post_text(row.get("text")), values.language(row.get("lang")), False))
            except ValueError as error:
                reject(line, str(error), row.get("id"))
    return pd.DataFrame(rows, columns=["id", "text", "lang", "is_unreadable"])


def answer(posts: pd.DataFrame, classifier: "modeling.damage.Classifier", *, fast: bool) -> Iterator[pd.DataFrame]:
    encode = partial(classifier.pretrained.encode, threads=THREADS)
    for start in tqdm(range(0, len(posts), CHUNK), "Classifying", unit_scale=CHUNK, delay=3, disable=None):
        chunk = posts[start : start + CHUNK].reset_index(drop=True)
        texts, langs = chunk["text"].tolist(), chunk["lang"].tolist()
        try:
            scores = classifier.first_scores(texts, langs) if fast else classifier.final_scores(texts, langs, encode)
        except UnavailableError as error:
            scores, fast = classifier.first_scores(texts, langs), True
            logger.warning("Degraded: these are the fast tier's scores. %s", error)
        scores["label"] = [LABELS[index] for index in scores[list(PROBABILITIES)].to_numpy().argmax(axis=1)]
        scores["tags"] = scores["tags"].map("|".join)
        scores = scores.astype({"p_eyewitness": float}).round(6).astype(object)
        scores.loc[chunk["is_unreadable"]] = None
        yield chunk.join(scores)
