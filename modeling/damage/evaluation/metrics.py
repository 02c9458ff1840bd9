import numpy as np
import pandas as pd
from sklearn.metrics import precision_recall_fscore_support

from modeling.damage.aspects import aspect_labels
from modeling.damage.labels import LABELS

BINS = 10
MIN_POSITIVES = 10


def measure(labels: pd.Series, probabilities: np.ndarray) -> dict[str, float]:
    """Accuracy, each class's precision, recall and F1, and the expected calibration error, all in per cent."""
    truth, answers = labels.map(LABELS.index).to_numpy(), probabilities.argmax(axis=1)
    figures = {"accuracy": np.mean(truth == answers)}
    by_class = precision_recall_fscore_support(truth, answers, labels=range(len(LABELS)), zero_division=0)
    for index, label in enumerate(LABELS):
        for name, values in zip(("precision", "recall", "f1"), by_class, strict=False):
            figures[f"{label}_{name}"] = values[index]
    confidence = probabilities.max(axis=1)
    gaps = np.bincount((confidence * BINS).astype(int).clip(max=BINS - 1), confidence - (truth == answers))
    figures["calibration_error"] = np.abs(gaps).sum() / len(truth)
    return {name: 100 * float(value) for name, value in figures.items()}


def measure_aspects(posts: pd.DataFrame, scores: pd.DataFrame) -> list[dict[str, object]]:
    """Precision and recall of the tags and the eyewitness score, on the posts whose publisher has such a label."""
    wanted = aspect_labels(posts)
    # No corpus tells the four kinds of structural damage apart, so they are measured together.
    structural = posts["category"].str.lower().str.startswith("infrastructure")
    wanted["infrastructure"] = structural.where(posts["category"] != "").astype(float)
    tags = scores["tags"].map(set)
    found = {
        "eyewitness": scores["p_eyewitness"] >= 0.5,
        "casualties": tags.map(lambda own: "casualties" in own),
        "trapped": tags.map(lambda own: "trapped" in own),
        "infrastructure": tags.map(lambda own: bool(own - {"casualties", "trapped"})),
    }
    rows: list[dict[str, object]] = []
    for aspect, answers in found.items():
        known = wanted[aspect].notna().to_numpy()
        truth, said = wanted[aspect].to_numpy()[known] == 1, answers.to_numpy(dtype=bool)[known]
        if truth.sum() >= MIN_POSITIVES:
            precision, recall, *_ = precision_recall_fscore_support(truth, said, average="binary", zero_division=0)
            rows.append(
                {"aspect": aspect, "positives": int(truth.sum()), "precision": 100 * precision, "recall": 100 * recall}
            )
    return rows
