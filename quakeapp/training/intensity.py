"""Trains intensity models on the stored quakes and posts, for the command and the admin alike."""

import hashlib
import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd
from django.utils import timezone

from modeling.cards import Card
from modeling.errors import UserError
from modeling.intensity import default, paper, windows
from modeling.intensity.protowords import ProtoWords
from modeling.intensity.stepwise import LEAST_ROWS
from modeling.intensity.stream import Stream
from modeling.intensity.truth import observed
from quakeapp.assessment.catching_up import catch_up
from quakeapp.assessment.frames import INTERVALS, VOICES, frame_of, load_stream, quake_frame
from quakeapp.assessment.predicting import IntensityModels
from quakeapp.assessment.queueing import covered
from quakeapp.places.loading import load_gazetteer
from quakeapp.posts.models import Coverage, Source
from quakeapp.quakes.models import Quake
from quakeapp.registry.models import ModelVersion, Task
from quakeapp.training.progress import stage
from quakeapp.training.provenance import provenance

logger = logging.getLogger(__name__)

CREDITS = ["Earthquakes: USGS ANSS ComCat (public domain)", "Places: GeoNames (CC BY 4.0)"]
FEWEST_HELD_OUT = 20
HELD_OUT_SHARE = 0.2


@dataclass(frozen=True)
class TrainingData:
    """The assessable quakes with their USGS intensities, and the sources to learn from, by id."""

    quakes: pd.DataFrame
    sources: dict[int, str]
    coverage: pd.DataFrame

    @classmethod
    def gather(cls, source_names: Sequence[str] = (), only_covered: bool = False) -> Self:
        """As `stored`, once the posts that are still waiting have been scored."""
        load_gazetteer()
        catch_up(since=timezone.now())  # Training needs no assessments, and no quake is this recent.
        return cls.stored(source_names, only_covered)

    @classmethod
    def stored(cls, source_names: Sequence[str] = (), only_covered: bool = False) -> Self:
        """From the sources named, or from all. The paper's method has no use for quakes that no source covered."""
        known = dict(Source.objects.order_by("name").values_list("pk", "name"))
        if unknown := sorted(set(source_names) - set(known.values())):
            raise UserError(
                f"There is no source {unknown[0]!r}; the sources are: {', '.join(known.values()) or 'none'}."
            )
        sources = {pk: name for pk, name in known.items() if name in source_names or not source_names}
        # Also where posts wait to be scored, since a run scores them first.
        coverage = frame_of(list(Coverage.objects.order_by("source", "start").values_list(*INTERVALS)), INTERVALS)
        quakes = Quake.objects.assessable()
        frame = quake_frame(quakes & covered() if only_covered else quakes, with_intensity=True)
        return cls(frame, sources, coverage[coverage["source"].isin(sources)])

    def within(self, since: str = "", until: str = "") -> Self:
        """From one UTC day to another, both included."""
        rows = pd.Index(self.quakes["time"]).slice_indexer(since or None, until or None)
        return replace(self, quakes=self.quakes.iloc[rows])

    def reported(self) -> pd.DataFrame:
        return self.quakes[observed(self.quakes, "cdi").notna()]

    def eligible(self, settings: paper.Settings) -> pd.DataFrame:
        quakes = paper.training_quakes(self.quakes, self.coverage, settings)
        return quakes[quakes[settings.target] >= settings.lowest]

    def for_default(self) -> Self:
        """Less the quakes that the new default model is to be tested on."""
        active = ModelVersion.objects.active(Task.INTENSITY)
        records = default.IntensityModel.load(active.folder()).records.values() if active else []
        return self._setting_aside(self.reported(), {code for record in records for code in record.ids})

    def for_paper(self, settings: paper.Settings, proto_words: dict[str, ProtoWords] | None = None) -> Self:
        """Less the quakes that the new model of the paper's is to be tested on."""
        active = ModelVersion.objects.active(f"paper_{settings.target}", settings.group)
        seen = paper.PaperModel.load(active.folder()).seen if active else set()
        seen = seen.union(*(words.trained_on for words in (proto_words or {}).values()))
        rest = self._setting_aside(self.eligible(settings), seen)
        # A model that cannot be tested is more use than none.
        return rest if len(rest.eligible(settings)) >= LEAST_ROWS else self

    def _setting_aside(self, answered: pd.DataFrame, seen: Collection[str]) -> Self:
        """The latest of those that the active model has not seen, unless they are too few to test on.

        Quakes of that time without an answer go too, or the rest would suggest that fewer are felt.
        """
        unseen = answered[~answered.index.isin(seen)]
        if len(unseen) < FEWEST_HELD_OUT:
            return self
        start = unseen["time"].iloc[-max(FEWEST_HELD_OUT, round(HELD_OUT_SHARE * len(unseen)))]
        return replace(self, quakes=self.quakes[(self.quakes["time"] < start) | self.quakes.index.isin(seen)])

    def train_default(self, afresh: bool = False) -> tuple[default.IntensityModel, Card]:
        """The model and its card's details. Unless `afresh`, it keeps any active part that the data cannot better."""
        active = None if afresh else ModelVersion.objects.active(Task.INTENSITY)
        base = default.IntensityModel.load(active.folder()) if active else None
        stream = self.stream(default.post_spans(self.reported()), columns=VOICES)
        model = default.train(self.quakes, stream, base)
        return model, self._details(self.quakes, stream) | ({"built_on": active.digest} if active else {})

    def train_paper(
        self, settings: paper.Settings, proto_words: dict[str, ProtoWords] | None = None
    ) -> tuple[paper.PaperModel, Card]:
        quakes = paper.training_quakes(self.quakes, self.coverage, settings)
        stream = self.paper_stream(quakes)
        return paper.train(quakes, stream, settings, proto_words), self._details(quakes, stream)

    def learn_proto_words(self, settings: paper.Settings) -> tuple[dict[str, ProtoWords], Card]:
        quakes = paper.training_quakes(self.quakes, self.coverage, settings)
        stream = self.stream(windows.post_spans(quakes))
        return paper.learn_proto_words(quakes, stream, settings), self._details(quakes, stream)

    def stream_for_both_methods(self) -> Stream:
        reported = self.reported()
        spans = pd.concat([default.post_spans(reported), windows.post_spans(reported)])
        return self.stream(spans, windows.history_spans(reported, self.coverage))

    def paper_stream(self, quakes: pd.DataFrame) -> Stream:
        return self.stream(windows.post_spans(quakes), windows.history_spans(quakes, self.coverage))

    def stream(self, post_spans: pd.DataFrame, history_spans: pd.DataFrame | None = None, **options: Any) -> Stream:
        stream = load_stream(post_spans, history_spans, **options)
        posts, history = (frame[frame["source"].isin(self.sources)] for frame in (stream.posts, stream.history))
        return Stream(posts, history, self.coverage)

    def _details(self, quakes: pd.DataFrame, stream: Stream) -> Card:
        """The snapshot is a digest of the quakes and of the posts' times and texts."""
        frames = (quakes, stream.posts[["time", "fingerprint"]].set_index("time"))
        rows = b"".join(pd.util.hash_pandas_object(frame).to_numpy().tobytes() for frame in frames)
        snapshot = hashlib.sha256(rows).hexdigest()
        return {"sources": list(self.sources.values()), "credits": CREDITS, **provenance(snapshot)}


def retrain(
    folder: Path, method: str, since: str = "", until: str = "", keep_words: bool = False, **settings: Any
) -> None:
    """From the choices of the admin's form. `settings` are those of the paper's method."""
    stage(5, "Gathering the quakes and posts")
    data = TrainingData.gather(only_covered=method == "paper")
    if method == "paper":
        chosen = paper.Settings(**settings)
        words = active_words(chosen.groups) if keep_words else None
        stage(25, "Computing the 45 features and selecting among them")
        model, details = data.for_paper(chosen, words).within(since, until).train_paper(chosen, words)
        model.save(folder, **details, period=[since, until])
    else:
        stage(25, "Fitting the seismic prior and the update from posts")
        fitted, details = data.for_default().within(since, until).train_default()
        for note in fitted.notes:
            logger.info("%s", note)
        fitted.save(folder, **details, period=[since, until])


def active_words(groups: list[str]) -> dict[str, ProtoWords]:
    return {group: each.model for group, each in IntensityModels.active().proto_words.items() if group in groups}


def take_step(folder: Path, version: ModelVersion, step: int) -> None:
    """The model at another step of that version's selection, fitted to the same quakes with the same words."""
    stage(5, "Gathering the quakes and posts")
    original = paper.PaperModel.load(version.folder())
    data = TrainingData.gather(version.card.get("sources", ()), only_covered=True)
    data = replace(data, quakes=data.quakes[data.quakes.index.isin(original.trained_on)])
    stage(25, "Repeating the selection")
    model, details = data.train_paper(replace(original.settings, step=step), original.proto_words)
    if model.trace["change"].tolist() != original.trace["change"].tolist():
        raise UserError("The stored quakes and posts no longer give that version's selection: retrain it instead.")
    model.save(folder, **details)
