"""Trains intensity models on the stored quakes and posts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd
from django.utils import timezone

from modeling.errors import UserError
from modeling.intensity import default, paper, windows
from modeling.intensity.protowords import ProtoWords
from modeling.intensity.stream import Stream
from quakeapp.assessment.catching_up import catch_up
from quakeapp.assessment.frames import load_coverage, load_stream, quake_frame
from quakeapp.places.loading import load_gazetteer
from quakeapp.posts.models import Source
from quakeapp.quakes.models import Quake
from quakeapp.registry.models import ModelVersion, Task


@dataclass(frozen=True)
class TrainingData:
    """The assessable quakes with their USGS intensities, and the sources to learn from, by id."""

    quakes: pd.DataFrame
    sources: dict[int, str]
    coverage: pd.DataFrame

    @classmethod
    def gather(cls, source_names: Sequence[str]) -> Self:
        """From the sources named, or from all. Posts that are still waiting are scored first."""
        known = dict(Source.objects.order_by("name").values_list("pk", "name"))
        if unknown := sorted(set(source_names) - set(known.values())):
            raise UserError(
                f"There is no source {unknown[0]!r}; the sources are: {', '.join(known.values()) or 'none'}."
            )
        sources = {pk: name for pk, name in known.items() if name in source_names or not source_names}

        load_gazetteer()
        catch_up(since=timezone.now())  # Training needs no assessments, and no quake is this recent.
        coverage = load_coverage()
        quakes = quake_frame(Quake.objects.assessable(), with_intensity=True)
        return cls(quakes, sources, coverage[coverage["source"].isin(sources)])

    def train_default(self, afresh: bool) -> default.IntensityModel:
        """Unless trained `afresh`, the model keeps whichever part of the active one the data cannot better."""
        active = None if afresh else ModelVersion.objects.active(Task.INTENSITY)
        base = default.IntensityModel.load(active.folder()) if active else None
        covered = self.quakes[windows.covered(self.quakes, self.coverage)]
        return default.train(self.quakes, self._stream(default.post_spans(covered)), base)

    def train_paper(self, settings: paper.Settings) -> paper.PaperModel:
        quakes = paper.training_quakes(self.quakes, self.coverage, settings)
        stream = self._stream(windows.post_spans(quakes), windows.history_spans(quakes, self.coverage))
        return paper.train(quakes, stream, settings)

    def learn_proto_words(self, settings: paper.Settings) -> dict[str, ProtoWords]:
        quakes = paper.training_quakes(self.quakes, self.coverage, settings)
        return paper.learn_proto_words(quakes, self._stream(windows.post_spans(quakes)), settings)

    def _stream(self, post_spans: pd.DataFrame, history_spans: pd.DataFrame | None = None) -> Stream:
        stream = load_stream(post_spans, history_spans)
        posts, history = (frame[frame["source"].isin(self.sources)] for frame in (stream.posts, stream.history))
        return Stream(posts, history, self.coverage)
