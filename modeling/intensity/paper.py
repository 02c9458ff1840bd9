"""The method of Cresci et al., "Towards a Timely Prediction of Earthquake Intensity with Social Media" (2014)."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from modeling.cards import read_card, write_card
from modeling.errors import TooLittleDataError, UserError
from modeling.intensity import features, protowords, regression, stepwise, windows
from modeling.intensity.protowords import ProtoWords, Rules
from modeling.intensity.regression import Regression
from modeling.intensity.stream import Stream
from modeling.intensity.truth import observed

ALL = "ALL"
HIGHEST = {"cdi": 10, "mmi": 12}


@dataclass(frozen=True)
class Settings:
    group: str = "CSA"
    target: str = "cdi"
    lowest: int = 1
    criterion: str = "bic"
    # A step of the trace, for choosing the model by eye as the authors did; otherwise the criterion's minimum.
    step: int | None = None
    # The window. It may be shorter than usual, but no longer: the pipeline does not look further.
    minutes_per_magnitude: float = windows.MINUTES_PER_MAGNITUDE
    least_magnitude: float = 2
    most_offshore_km: float = 50
    most_depth_km: float = 50
    # Quakes this strong are trained on however deep or far out they are.
    exempt_magnitude: float = 6
    word_rules: Rules = field(default_factory=Rules)

    @property
    def groups(self) -> list[str]:
        return list(windows.LANGUAGES) if self.group == ALL else [self.group]

    @property
    def has_usual_window(self) -> bool:
        return self.minutes_per_magnitude == windows.MINUTES_PER_MAGNITUDE

    def windowed(self, quakes: pd.DataFrame) -> pd.DataFrame:
        """Magnitude enters the features only as the window's length, so scaling it gives these settings' window."""
        return quakes.assign(mag=quakes["mag"] * (self.minutes_per_magnitude / windows.MINUTES_PER_MAGNITUDE))

    @property
    def title(self) -> str:
        return f"{self.group}, {self.target.upper()} {self.lowest}-{HIGHEST[self.target]}"


# The five experiments of the paper's Table 4.
PRESETS = {
    "cna": Settings("CNA"),
    "csa": Settings("CSA"),
    "row": Settings("ROW"),
    "cna-felt": Settings("CNA", lowest=2),
    "mmi": Settings(ALL, target="mmi"),
}


@dataclass(frozen=True)
class PaperModel:
    """`rows` has each training quake's `observed` and `fitted` intensity and its `leverage`, or is empty."""

    settings: Settings
    proto_words: dict[str, ProtoWords]
    regression: Regression
    statistics: dict[str, float]
    dropped: dict[str, str]
    trained_on: list[str]
    trace: pd.DataFrame
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def seen(self) -> set[str]:
        """The quakes that are no test of it. Words that it took over were learnt from quakes of their own."""
        return set(self.trained_on).union(*(words.trained_on for words in self.proto_words.values()))

    def measure(self, quakes: pd.DataFrame, stream: Stream, now: datetime | None = None) -> pd.DataFrame:
        """The quakes' features, by this model's window and proto-words."""
        return features.compute(self.settings.windowed(quakes), stream, self.proto_words, now)

    def predict(self, quake_features: pd.DataFrame) -> pd.DataFrame:
        """`value`, held to the scale and NaN without coverage, and whether it is `extrapolated`.

        The features must be those that `measure` gives.
        """
        covered = quake_features["f8"].notna()
        unbounded = self.regression.predict(quake_features)
        value = np.clip(unbounded, self.settings.lowest, HIGHEST[self.settings.target])
        # Features that are each in range can still combine as no training quake's did.
        far = self.regression.is_far(quake_features) | (np.abs(unbounded - value) > 1)
        return pd.DataFrame({"value": np.where(covered, value, np.nan), "extrapolated": far & covered})

    def save(self, folder: Path, **details: Any) -> None:
        write_card(
            folder,
            task=f"paper_{self.settings.target}",
            method="paper",
            group=self.settings.group,
            settings=asdict(self.settings),
            metrics=self.statistics,
            dropped=self.dropped,
            **details,
        )
        words = [asdict(words) for words in self.proto_words.values()]
        data = {**self.regression.to_json(), "proto_words": words, "trained_on": self.trained_on}
        (folder / "model.json").write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n", "utf-8")
        self.trace.to_csv(folder / "trace.csv", float_format="%.6g")
        if not self.rows.empty:
            self.rows.to_csv(folder / "rows.csv", index=False, float_format="%.6g")

    @classmethod
    def load(cls, folder: Path) -> Self:
        card = read_card(folder)
        if card["task"] not in {f"paper_{target}" for target in HIGHEST}:
            raise UserError(f"The model in {folder} is for {card['task']}, not one of the paper's intensity models.")
        data = json.loads((folder / "model.json").read_bytes())
        return cls(
            settings=Settings(**card["settings"] | {"word_rules": Rules(**card["settings"]["word_rules"])}),
            proto_words={words["group"]: ProtoWords(**words) for words in data["proto_words"]},
            regression=Regression.from_json(data),
            statistics=card["metrics"],
            dropped=card["dropped"],
            trained_on=data["trained_on"],
            trace=pd.read_csv(folder / "trace.csv", index_col="step"),
            rows=pd.read_csv(folder / "rows.csv") if (folder / "rows.csv").exists() else pd.DataFrame(),
        )


def training_quakes(quakes: pd.DataFrame, coverage: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """The covered quakes that pass the paper's filter and have a USGS intensity, with their `group`.

    A `cdi` or `mmi` that is only a placeholder becomes NaN.
    """
    quakes = quakes.assign(**{scale: observed(quakes, scale) for scale in HIGHEST})
    quakes = quakes[quakes["cdi"].notna() | quakes[settings.target].notna()]
    quakes = quakes[(quakes["mag"] >= settings.least_magnitude) & windows.covered(quakes, coverage)]
    sites = windows.sites(quakes)
    remote = (sites["offshore_km"] > settings.most_offshore_km) | (quakes["depth"] > settings.most_depth_km)
    wanted = sites["group"].isin(settings.groups) & (~remote | (quakes["mag"] >= settings.exempt_magnitude))
    return quakes.assign(group=sites["group"])[wanted]


def learn_proto_words(quakes: pd.DataFrame, stream: Stream, settings: Settings) -> dict[str, ProtoWords]:
    """Proto-words for each group whose `training_quakes` have enough posts."""
    learnt = {}
    for group in settings.groups:
        seeds = quakes[(quakes["group"] == group) & quakes["cdi"].notna()]
        with suppress(TooLittleDataError):
            learnt[group] = protowords.learn(seeds, stream, group, settings.word_rules)
    return learnt


def train(
    quakes: pd.DataFrame, stream: Stream, settings: Settings, proto_words: dict[str, ProtoWords] | None = None
) -> PaperModel:
    """Proto-words unless they are given, imputation, selection and the final fit, all from these quakes alone."""
    quakes = settings.windowed(training_quakes(quakes, stream.coverage, settings))
    if proto_words is None:
        proto_words = learn_proto_words(quakes, stream, settings)
    rows = quakes[quakes[settings.target] >= settings.lowest]
    table, target = regression.impute(features.compute(rows, stream, proto_words)), rows[settings.target]

    selection = stepwise.select(table, target, settings.criterion)
    step = selection.best if settings.step is None else settings.step
    last = len(selection.models) - 2  # The trace ends with the intercept alone.
    if settings.step is not None and not 0 <= step <= last:
        raise UserError(f"There is no model at step {step}: choose from 0 to {last}.")
    if step > last:
        raise TooLittleDataError(f"No feature tells the {len(rows)} quakes' intensities apart better than their mean.")

    fitted, statistics, diagnostics = regression.fit(table, target, selection.models[step])
    statistics |= {name: float(selection.trace.at[step, name]) for name in ("press", "predicted_r2", "press_r2")}
    return PaperModel(
        settings=settings,
        proto_words=proto_words,
        regression=fitted,
        statistics=statistics | {"step": step},
        dropped=selection.dropped,
        trained_on=quakes.index.tolist(),
        trace=selection.trace,
        rows=diagnostics,
    )
