"""Damage, no damage or not relevant: the paper's classifier and the default one.

Django's models import `labels` from here, so everything slow is imported late.
"""

from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile

from modeling.cards import STARTER, read_card
from modeling.errors import UserError

if TYPE_CHECKING:
    from modeling.damage.default import DefaultClassifier
    from modeling.damage.paper.classifier import PaperClassifier

    Classifier = DefaultClassifier | PaperClassifier

SHIPPED = STARTER / "damage"


def load(folder: Path) -> "Classifier":
    """A classifier of either method. Each has `first_scores(texts, langs)` and `final_scores(texts, langs)`."""
    method = read_card(folder, "damage")["method"]
    try:
        if method == "paper":
            from modeling.damage.paper.classifier import PaperClassifier

            return PaperClassifier.load(folder)

        from modeling.damage.default import DefaultClassifier

        return DefaultClassifier.load(folder)
    except (OSError, KeyError, ValueError, EOFError, BadZipFile) as error:
        raise UserError(f"The model in {folder} is incomplete or damaged: {error}.") from error
