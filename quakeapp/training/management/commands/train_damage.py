import logging
import shlex
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import pandas as pd
from django.core.management.base import BaseCommand, CommandError, CommandParser

from modeling.damage import SHIPPED
from modeling.damage.evaluation.left_out import among
from modeling.damage.paper.config import read_config
from modeling.damage.pretrained import Pretrained
from modeling.damage.training import check_size
from modeling.errors import UserError
from quakeapp.training.candidates import add_override_option, offer
from quakeapp.training.classifier import by_default, by_the_paper, save
from quakeapp.training.damage_corpus import PATHS, read_corpora, read_posts, stored_corpus, stored_posts

if TYPE_CHECKING:
    from modeling.damage import Classifier

logger = logging.getLogger(__name__)

METHOD_OF = {"config": "paper", "lexicon_posts": "paper", "pretrain": "default", "streams": "default"}


class Command(BaseCommand):
    help = "Train the damage classifier on labelled posts, and activate it if it proves no worse."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--corpus", **PATHS, help="Labelled files or folders; by default the stored corpus.")
        parser.add_argument("--method", choices=["default", "paper"], default="default")
        parser.add_argument("--out", type=Path, metavar="DIR", help="Write the model here and activate nothing.")
        add_override_option(parser)
        parser.add_argument("--credit", action="append", default=[], help="Whose labels they are, for the card.")
        group = parser.add_argument_group("the paper's method")
        group.add_argument("--config", type=Path, metavar="TOML", help="The features and the learning algorithm.")
        group.add_argument("--lexicon-posts", **PATHS, help="More posts for the PMI and word2vec lexicons.")
        group = parser.add_argument_group("new pre-trained parts (slow, and needs the tuning extra)")
        group.add_argument("--pretrain", **PATHS, help="Corpora to tune on. The events of --corpus are left out.")
        group.add_argument("--streams", **PATHS, help="The public streams whose posts we have model-labelled.")

    def handle(self, *args: Any, **options: Any) -> None:
        for name, method in METHOD_OF.items():
            if options[name] and options["method"] != method:
                raise CommandError(f"--{name.replace('_', '-')} needs --method {method}.", returncode=2)
        if options["streams"] and not options["pretrain"]:
            raise CommandError("--streams needs --pretrain.", returncode=2)

        details = {"credits": options["credit"], "rebuild": shlex.join(rebuild_command(options))}
        if options["corpus"]:
            corpus = read_corpora(options["corpus"])
        else:
            corpus, _, details["snapshot"] = stored_corpus()
        check_size(corpus)
        if options["out"]:
            check_destination(options["out"])

        classifier = train(corpus, options)
        if options["out"]:
            save(classifier, corpus, options["out"], **details)
            logger.info("Learnt from %s posts and wrote %s; nothing was activated.", len(corpus), options["out"])
        else:
            with TemporaryDirectory() as folder:
                save(classifier, corpus, Path(folder), **details)
                offer(Path(folder), options["override"])


def train(corpus: pd.DataFrame, options: dict[str, Any]) -> "Classifier":
    if options["method"] == "paper":
        config = read_config(options["config"])
        return by_the_paper(corpus, pd.concat([read_posts(options["lexicon_posts"]), stored_posts()]), config)
    pretrained = pretrain(options, set(corpus["event"])) if options["pretrain"] else Pretrained.load(SHIPPED)
    return by_default(corpus, pretrained)


def pretrain(options: dict[str, Any], left_out: set[str]) -> Pretrained:
    if not find_spec("torch"):
        raise UserError("--pretrain needs torch: pip install 'quakeapp[tuning]'.")
    from modeling.damage.pretraining import build

    streams = build.label_streams(read_posts(options["streams"])["text"])
    corpus = pd.concat([read_corpora(options["pretrain"]), streams], ignore_index=True)
    corpus = corpus[~corpus["event"].isin(among(set(corpus["event"]), left_out))]
    check_size(corpus)
    return build.pretrain(corpus)


def check_destination(folder: Path) -> None:
    """Before training, so that its minutes are not spent on a model that cannot be kept."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryDirectory(dir=folder).cleanup()
    except OSError as error:
        raise UserError(f"Cannot write to {folder}: {error.strerror}.") from error


def rebuild_command(options: dict[str, Any]) -> Iterator[str]:
    yield from ("quakeapp", "train", "damage")
    for name in ("method", "corpus", *METHOD_OF):
        if given := options[name]:
            yield f"--{name.replace('_', '-')}"
            yield from map(str, given if isinstance(given, list) else [given])
