"""An evaluation's results, as text and as plain data."""

from typing import Any

import pandas as pd

from modeling.intensity.evaluation import Trial
from modeling.intensity.scoring import Score

POINT = {"cdi_mae": "CDI MAE", "mmi_mae": "MMI MAE", "strong_ap": "Average precision, VI+"}
SPREAD = {
    "interval_holds": "80% interval holds",
    "interval_holds_high": "...where we predict 5+",
    "interval_score": "Interval score",
    "felt_brier": "Brier score, felt",
}


def as_text(trial: Trial) -> str:
    parts = [f"{trial.title} (in brackets: 95% bootstrap interval; quakes)", *trial.notes]
    parts += [_table(trial.methods, POINT), _table(trial.methods, SPREAD)]
    if trial.gain:
        by_minute = {f"{minute} min": {"cdi_mae": score} for minute, score in trial.minutes.items()}
        parts += [f"The default, by time since the origin\n{_table(by_minute, POINT)}"]
        parts += [f"Posts take {_cell(trial.gain)} off the prior's CDI MAE."]
    return "\n\n".join(parts)


def as_data(trial: Trial) -> dict[str, Any]:
    return {
        "title": trial.title,
        "notes": trial.notes,
        "methods": {
            method: {name: score._asdict() for name, score in scores.items()}
            for method, scores in trial.methods.items()
        },
        "cdi_mae_by_minute": {minute: score._asdict() for minute, score in trial.minutes.items()},
        "gain_from_posts": trial.gain and trial.gain._asdict(),
    }


def _table(rows: dict[str, dict[str, Score]], titles: dict[str, str]) -> str:
    cells = {
        row: {title: _cell(scores[name]) for name, title in titles.items() if name in scores}
        for row, scores in rows.items()
    }
    return pd.DataFrame.from_dict(cells, orient="index").to_string(na_rep="-")


def _cell(score: Score) -> str:
    return f"{score.value:.3f} ({score.low:.3f} to {score.high:.3f}; {score.n:,})"
