"""The configuration file, which chooses the features and the learning algorithm."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from modeling.damage.paper.features import CHOICES
from modeling.errors import UserError

DEFAULTS = Path(__file__).with_name("paper.toml")
ALGORITHMS = ("liblinear", "libsvm", "logistic")
MAX_ORDER = 8


@dataclass(frozen=True)
class Config:
    model: str
    algorithm: str
    cost: float
    word_orders: list[int]
    character_orders: list[int]
    models: dict[str, list[str]]

    def __post_init__(self) -> None:
        if self.model not in self.models:
            raise ValueError(f"model must be one of {', '.join(self.models)}")
        if self.algorithm not in ALGORITHMS:
            raise ValueError(f"algorithm must be one of {', '.join(ALGORITHMS)}")
        if not (isinstance(self.cost, int | float) and 0 < self.cost < 1e6):
            raise ValueError("cost must be a positive number")
        for orders in (self.word_orders, self.character_orders):
            if [type(order) for order in orders] != [int, int] or not 1 <= orders[0] <= orders[1] <= MAX_ORDER:
                raise ValueError(f"orders must be a lowest and a highest n, from 1 to {MAX_ORDER}")
        for model, names in self.models.items():
            if not names or set(names) - set(CHOICES):
                raise ValueError(f"the model {model} must list some of {', '.join(CHOICES)}")

    @property
    def features(self) -> list[str]:
        return self.models[self.model]


def read_config(path: Path | None = None) -> Config:
    """The paper's configuration, with the changes that a file makes to it."""
    defaults = tomllib.loads(DEFAULTS.read_text("utf-8"))
    try:
        changes = tomllib.loads(path.read_text("utf-8")) if path else {}
        if unknown := changes.keys() - defaults.keys():
            raise ValueError(f"there is no setting {min(unknown)}")
        return Config(**defaults | changes | {"models": defaults["models"] | changes.get("models", {})})
    except (OSError, ValueError, TypeError) as error:
        raise UserError(f"{path} is not a usable configuration: {error}.") from error
