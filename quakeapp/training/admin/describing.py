"""What a model version's page shows."""

from collections.abc import Iterator
from typing import Any

from annotation.models import Item, Label
from quakeapp.registry.models import ModelVersion, Task
from quakeapp.training import promotion

# Shown elsewhere on the page, or of no use to a reader.
HIDDEN = {"format", "task", "group", "method", "dropped", "trained_on"}
FIGURES = {
    "selection": "Figure 2. The fit at each step of the selection",
    "fit": "Figure 3. Predicted against observed, on the training quakes",
    "classes": "Figure 4. The weight of each class of feature",
    "residuals": "Residuals",
}


def describe(version: ModelVersion) -> dict[str, Any]:
    comparison = promotion.current_comparison(version)
    context: dict[str, Any] = {
        "version": version,
        "incumbent": version.incumbent(),
        # An active version shows the evidence that it was promoted on.
        "comparison": version.comparisons.exclude(incumbent=version).last() if version.is_active else comparison,
        "promotion": promotion.standing_promotion(version),
        "promotions": version.promotions.order_by("pk"),
        "run": version.runs.defer("upload").first(),
        "card": list(flatten({name: value for name, value in version.card.items() if name not in HIDDEN})),
    }
    if version.task == Task.DAMAGE and (tested := version.comparisons.exclude(report={}).last()):
        context["damage"] = damage_report(tested.report)
    if version.task in (Task.PAPER_CDI, Task.PAPER_MMI):
        context["paper"] = paper_report(version)
    return context


def flatten(value: Any, *path: str) -> Iterator[tuple[str, str]]:
    """A card as rows of name and value. Only the innermost level shares a row."""
    if isinstance(value, dict) and (not path or any(isinstance(each, dict | list) for each in value.values())):
        for name, each in value.items():
            yield from flatten(each, *path, name.replace("_", " "))
    elif shown := as_text(value):
        yield " › ".join(path), shown


def as_text(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name.replace('_', ' ')}: {as_text(each)}" for name, each in value.items())
    if isinstance(value, list):
        return ", ".join(filter(None, map(as_text, value)))
    return "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)


def damage_report(report: dict[str, Any]) -> dict[str, Any]:
    classes = [
        {
            "name": label.label,
            "answers": counts,
            "posts": sum(counts),
            **{score: report["scores"][f"{label}_{score}"] for score in ("precision", "recall", "f1")},
        }
        for label, counts in zip(Label, report["confusion"], strict=True)
    ]
    # Read now, so that a post that its author has deleted since is not shown.
    items = Item.objects.exclude(text="").in_bulk([mistake["item"] for mistake in report["mistakes"]])
    mistakes = [
        each
        | {"item": items[each["item"]], "truth": Label.labels[each["truth"]], "answer": Label.labels[each["answer"]]}
        for each in report["mistakes"]
        if each["item"] in items
    ]
    return report | {"classes": classes, "mistakes": mistakes}


def paper_report(version: ModelVersion) -> dict[str, Any]:
    from modeling.intensity import figures, paper
    from modeling.intensity.features import DESCRIPTIONS

    model = paper.PaperModel.load(version.folder())
    meanings = ["", *(" × ".join(DESCRIPTIONS[name][1] for name in term) for term in model.regression.terms)]
    return {
        "title": model.settings.title,
        "results": figures.results_row(model),
        "coefficients": model.regression.coefficients.assign(meaning=meanings).reset_index().to_dict("records"),
        "figures": {kind: FIGURES[kind] for kind in figures.kinds(model)},
        # The last step is the intercept alone.
        "steps": model.trace.iloc[:-1].reset_index().to_dict("records"),
        "step": model.statistics["step"],
        "proto_words": model.proto_words.values(),
        "dropped": model.dropped,
    }
