import json
import logging
from pathlib import Path
from typing import Any

import pandas as pd
from django.core.management.base import BaseCommand, CommandError, CommandParser

import modeling.damage
from modeling.cards import read_card
from modeling.damage.evaluation import left_out, protocol, tables
from modeling.damage.evaluation.methods import DefaultMethod, Method, PaperMethod
from modeling.damage.paper.config import read_config
from modeling.damage.pretrained import Pretrained
from modeling.errors import TooLittleDataError, UserError
from modeling.text.cleaning import fingerprint
from quakeapp.training.classifier import has_seen
from quakeapp.training.damage_corpus import PATHS, read_corpora, read_posts, stored_corpus
from quakeapp.training.damage_encoding import storing_encoder

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = (
        "Run the paper's experiments if its four events are in the corpus, and leave each other event out in turn. "
        "With --model, test that model as it stands."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--corpus", **PATHS, help="Labelled files or folders; by default the stored corpus.")
        parser.add_argument("--model", type=Path, metavar="DIR", help="Refused if its card lists a test event.")
        parser.add_argument("--method", choices=["default", "paper"], help="Only this one; by default both.")
        parser.add_argument("--event", action="append", help="Leave out only this event; repeatable.")
        parser.add_argument("--config", type=Path, metavar="TOML", help="For the paper's method, as in training.")
        parser.add_argument("--lexicon-posts", **PATHS, help="Posts for the paper's PMI and word2vec lexicons.")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["model"] and any(options[name] for name in ("method", "event", "config", "lexicon_posts")):
            raise CommandError("--model trains nothing, so it takes only --corpus and --json.", returncode=2)
        if options["corpus"]:
            corpus = read_corpora(options["corpus"])
        else:
            corpus = pd.concat(stored_corpus()[:2], ignore_index=True)

        if options["model"]:
            corpus = unseen_by(options["model"], corpus)
            classifier = modeling.damage.load(options["model"])
            results = pd.DataFrame()
            rows = left_out.measure_model(corpus, classifier, storing_encoder(classifier.pretrained))
        else:
            pretrained = Pretrained.load(modeling.damage.SHIPPED)
            default = DefaultMethod(pretrained, storing_encoder(pretrained))
            results = pd.DataFrame() if options["event"] else run_protocol(corpus, default, options)
            rows = ([], []) if options["method"] == "paper" else leave_out(corpus, default, options["event"])
        self.report(results, *map(pd.DataFrame, rows), as_json=options["json"])

    def report(self, results: pd.DataFrame, classes: pd.DataFrame, aspects: pd.DataFrame, *, as_json: bool) -> None:
        if results.empty and classes.empty:
            raise TooLittleDataError(
                "There is nothing to test on: give the paper's corpus, or two events that pre-training has not seen."
            )
        if as_json:
            parts = {"paper_experiments": results, "left_out": classes, "aspects": aspects}
            if not results.empty:
                parts["summary"] = tables.summary(results).reset_index()
            records = {name: json.loads(part.round(2).to_json(orient="records")) for name, part in parts.items()}
            self.stdout.write(json.dumps(records, indent=1))
        else:
            texts = [] if results.empty else [*tables.paper_tables(results)]
            texts += [] if classes.empty else tables.left_out_tables(classes, aspects)
            self.stdout.write("\n\n".join(texts))


def unseen_by(model: Path, corpus: pd.DataFrame) -> pd.DataFrame:
    left_out.refuse_seen(set(corpus["event"]), left_out.seen_events(read_card(model, "damage")))
    seen = has_seen(model, corpus.assign(fingerprint=corpus["text"].map(fingerprint)))
    if seen.any():
        if seen.all():
            raise UserError("The model has learnt from all of these posts, so it cannot be tested on them.")
        logger.info("Not used, because the model has learnt from their texts: %s posts.", seen.sum())
    return corpus[~seen]


def run_protocol(corpus: pd.DataFrame, default: DefaultMethod, options: dict[str, Any]) -> pd.DataFrame:
    if not set(protocol.EVENTS) <= set(corpus["event"]):
        return pd.DataFrame()
    corpus = protocol.paper_corpus(corpus)
    methods: list[Method] = []
    if options["method"] != "default":
        if not options["lexicon_posts"]:
            logger.info("Without --lexicon-posts, the paper's PMI and word2vec lexicons are empty.")
        methods.append(PaperMethod(corpus, read_posts(options["lexicon_posts"]), read_config(options["config"])))
    if options["method"] != "paper":
        left_out.refuse_seen(protocol.EVENTS, default.pretrained.details["events"])
        methods.append(default)
    ours = [protocol.run_protocol(corpus, method) for method in methods]
    return pd.concat([protocol.published(), *ours], ignore_index=True)


def leave_out(corpus: pd.DataFrame, default: DefaultMethod, chosen: list[str] | None) -> left_out.Results:
    pretrained_on = default.pretrained.details["events"]
    left_out.refuse_seen(chosen or [], pretrained_on)
    if seen := left_out.among(set(corpus["event"]), pretrained_on):
        logger.info("Not used, because the pre-trained parts have seen them: %s.", ", ".join(seen))
    corpus = corpus[~corpus["event"].isin(seen)]
    events = set(corpus["event"])
    if missing := set(chosen or []) - events:
        raise CommandError(f"The corpus has no event {min(missing)!r}; it has {', '.join(sorted(events))}.")
    tests = chosen or sorted(events - set(protocol.EVENTS))
    return left_out.leave_each_out(corpus, tests if len(events) > 1 else [], default)
