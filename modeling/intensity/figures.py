"""The paper's Table 4 and Figures 2-4 for a trained model, and its residual diagnostics."""

from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from modeling.intensity.features import DESCRIPTIONS, LABELS
from modeling.intensity.paper import PaperModel
from modeling.intensity.stepwise import TOLERANCE, label

BLUE, ORANGE, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#777777"
COLUMNS = {
    "r2": ("R²", "{:.4f}"),
    "adjusted_r2": ("Adjusted R²", "{:.4f}"),
    "predicted_r2": ("Predicted R²", "{:.4f}"),
    "press_r2": ("1 − PRESS/SST", "{:.4g}"),
    "mae": ("MAE", "{:.2f}"),
    "mse": ("MSE", "{:.2f}"),
    "n": ("n", "{}"),
    "p": ("p", "{}"),
    "p_value": ("p-value", "{:.2g}"),
}


def results_row(model: PaperModel) -> dict[str, str]:
    return {title: form.format(model.statistics[name]) for name, (title, form) in COLUMNS.items()}


def results_table(models: list[PaperModel]) -> str:
    """Table 4, as text."""
    rows = {model.settings.title: results_row(model) for model in models}
    return pd.DataFrame.from_dict(rows, "index").to_string(col_space=7)


def summary(model: PaperModel) -> str:
    """The terms chosen, and the features dropped before the search."""
    lines = [
        f"{model.settings.title}, step {model.statistics['step']}: {' + '.join(map(label, model.regression.terms))}"
    ]
    for reason in sorted(set(model.dropped.values())):
        lines.append(f"  Dropped as {reason}: {' '.join(name for name, why in model.dropped.items() if why == reason)}")
    return "\n".join(lines)


def class_shares(model: PaperModel) -> pd.DataFrame:
    """Each feature class's share of the absolute standardised coefficients. An interaction gives half to each side."""
    weights = pd.DataFrame(0.0, index=list(LABELS), columns=["Main effects", "Interactions"])
    for term in model.regression.terms:
        weight = abs(model.regression.coefficients.at[label(term), "standardised"])
        for feature in term:
            weights.loc[DESCRIPTIONS[feature][0], weights.columns[len(term) - 1]] += weight / len(term)
    return weights / weights.to_numpy().sum()


def draw(model: PaperModel, folder: Path, name: str) -> None:
    """Write the figures as `name`-selection.png and so on."""
    folder.mkdir(parents=True, exist_ok=True)
    for kind in kinds(model):
        (folder / f"{name}-{kind}.png").write_bytes(png(model, kind))


def kinds(model: PaperModel) -> list[str]:
    """The figures that can be drawn: two of them need the training rows."""
    return ["selection", "classes"] if model.rows.empty else ["selection", "fit", "classes", "residuals"]


def png(model: PaperModel, kind: str) -> bytes:
    figure, image = Figure(figsize=(8, 6), layout="constrained"), BytesIO()
    figure.suptitle(model.settings.title)
    {"selection": _selection, "fit": _fit, "classes": _classes, "residuals": _residuals}[kind](figure, model)
    figure.savefig(image, format="png", dpi=110)
    return image.getvalue()


def _selection(figure: Figure, model: PaperModel) -> None:
    fit, criterion, press = figure.subplots(3, sharex=True, height_ratios=[2, 1, 1])
    trace = model.trace
    for column, colour in {"r2": BLUE, "adjusted_r2": GREEN, "predicted_r2": ORANGE}.items():
        fit.plot(trace[column], ".-", color=colour, label=COLUMNS[column][0])
    fit.plot(trace["press_r2"], ":", color=ORANGE, label=COLUMNS["press_r2"][0])
    fit.set_ylim(-0.03, 1)
    criterion.plot(trace["criterion"], ".-", color=BLUE)
    criterion.set_ylabel(model.settings.criterion.upper())
    press.semilogy(trace["press"], ".-", color=BLUE)
    press.set(xlabel="Step", ylabel="PRESS")
    for axes in (fit, criterion, press):
        axes.axvspan(0, (trace["direction"] == "forward").sum() - 1, color=GREY, alpha=0.15, label="Forward steps")
        axes.axvline(model.statistics["step"], color="black", linestyle="--", linewidth=1, label="Chosen")
    fit.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)


def _fit(figure: Figure, model: PaperModel) -> None:
    axes, scale = figure.subplots(), model.settings.target.upper()
    axes.scatter(model.rows["observed"], model.rows["fitted"], s=14, alpha=0.6, color=BLUE, label="Training quakes")
    axes.axline((model.rows["observed"].mean(),) * 2, slope=1, color=GREY, label="Perfect prediction")
    axes.set(xlabel=f"Observed {scale}", ylabel=f"Predicted {scale}", aspect="equal")
    axes.legend()


def _classes(figure: Figure, model: PaperModel) -> None:
    axes, percent = figure.subplots(), class_shares(model) * 100
    main, interactions = percent.columns
    axes.bar(percent.index, percent[main], color=BLUE, label=main)
    bars = axes.bar(percent.index, percent[interactions], bottom=percent[main], color=ORANGE, label=interactions)
    axes.bar_label(bars, [f"{total:.1f}%" for total in percent.sum(axis=1)])
    axes.set(ylabel="Share of the absolute standardised coefficients (%)", ylim=(0, percent.sum(axis=1).max() * 1.2))
    axes.legend(ncols=2)


def _residuals(figure: Figure, model: PaperModel) -> None:
    """The four panels of R's `plot.lm`. As there, rows with a leverage of 1 have no standardised residual."""
    rows = model.rows.assign(residual=model.rows["observed"] - model.rows["fitted"])
    deviation = np.sqrt((rows["residual"] ** 2).sum() / (len(rows) - model.statistics["p"] - 1))
    free = rows[rows["leverage"] < 1 - TOLERANCE]
    standardised = free["residual"] / (deviation * np.sqrt(1 - free["leverage"]))
    quantiles, ordered = stats.probplot(standardised, fit=False)
    panels = [
        ("Fitted", rows["fitted"], "Residual", rows["residual"], 0),
        ("Normal quantile", quantiles, "Standardised residual", ordered, 1),
        ("Fitted", free["fitted"], "√|standardised residual|", np.sqrt(standardised.abs()), None),
        ("Leverage", free["leverage"], "Standardised residual", standardised, 0),
    ]
    for axes, (x_label, x, y_label, y, slope) in zip(figure.subplots(2, 2).flat, panels, strict=True):
        axes.scatter(x, y, s=10, alpha=0.6, color=BLUE)
        axes.set(xlabel=x_label, ylabel=y_label)
        if slope is not None:
            axes.axline((0, 0), slope=slope, color=GREY, linewidth=1)
