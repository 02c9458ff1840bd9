"""The results as text."""

from collections.abc import Iterator

import pandas as pd

from modeling.damage.evaluation.protocol import EVENTS, PUBLISHED, TABLES

CLASSES = {"no_damage": "no damage", "damage": "damage", "not_relevant": "not relevant"}
MEASURES = {"precision": "P", "recall": "R", "f1": "F"}
COLUMNS = {"accuracy": ("", "Accuracy")} | {
    f"{label}_{measure}": (title, initial) for label, title in CLASSES.items() for measure, initial in MEASURES.items()
}


def summary(results: pd.DataFrame) -> pd.DataFrame:
    """Each model's headline figures."""
    keys = ["model", "by"]
    within, grouped, transfer = (
        results[results["experiment"] == name] for name in ("within", "within, copies together", "transfer")
    )
    table = within.pivot_table("accuracy", keys, "test", sort=False)[list(TABLES)].rename_axis(columns=None)
    table["Mean accuracy"] = table.mean(axis=1)
    table["Copies together"] = grouped.groupby(keys)["accuracy"].mean()
    table["Transfer F1"] = transfer.groupby(keys)["damage_f1"].mean()
    return table.sort_index()


def paper_tables(results: pd.DataFrame) -> Iterator[str]:
    for event, number in TABLES.items():
        rows = results[(results["train"] == event) & results["experiment"].isin(["within", "transfer"])]
        yield f"Table {number}: trained on {event}\n{_full(rows, ['test', 'model', 'by'])}"
    merged = results[results["experiment"] == "merged"]
    yield (
        "Merged training sets. The paper gives one figure: Emilia + Sardegna gains 2.5 over Emilia on L'Aquila.\n"
        + _full(merged, ["train", "test", "model"])
    )
    yield f"Accuracy within each event, and mean damage F1 of the nine transfer pairs\n{_text(summary(results))}"


def left_out_tables(classes: pd.DataFrame, aspects: pd.DataFrame) -> Iterator[str]:
    columns = ["posts", "accuracy", "damage_precision", "damage_recall", "damage_f1", "calibration_error"]
    yield f"Events left out of training\n{_text(classes.set_index(['test', 'model'])[columns])}"
    if not aspects.empty:
        yield f"Tags and eyewitnesses on the same events\n{_text(aspects.set_index(['test', 'aspect']))}"


def _full(rows: pd.DataFrame, keys: list[str]) -> str:
    """The paper's layout, with each of our rows under the published one."""
    order = pd.DataFrame(
        {
            "train": rows["train"],
            "test": rows["test"].map(EVENTS.index),
            "model": pd.factorize(rows["model"])[0],
            "ours": rows["by"] != PUBLISHED,
        }
    )
    table = rows.loc[order.sort_values(list(order)).index].set_index(keys)[list(COLUMNS)]
    table.columns = pd.MultiIndex.from_tuples(COLUMNS.values())
    return _text(table)


def _text(table: pd.DataFrame) -> str:
    return table.to_string(float_format="%.1f", na_rep="", index_names=False)
