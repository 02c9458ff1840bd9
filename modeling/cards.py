"""A model is a flat folder of data files, described by its `card.json`."""

import json
from pathlib import Path
from typing import Any

from modeling.errors import UserError

FORMAT = 1
STARTER = Path(__file__).parent / "starter"

Card = dict[str, Any]


def write_card(folder: Path, *, task: str, method: str, group: str = "", **details: Any) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    card = {"format": FORMAT, "task": task, "method": method, "group": group, **details}
    (folder / "card.json").write_text(json.dumps(card, indent=1, ensure_ascii=False, allow_nan=False) + "\n", "utf-8")


def read_card(folder: Path, task: str | None = None) -> Card:
    try:
        card: Card = json.loads((folder / "card.json").read_bytes())
        version, found = card["format"], card["task"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{folder} is not a model: it has no readable card.json.") from error
    if version != FORMAT:
        raise UserError(f"The model in {folder} has format {version}, and this release reads format {FORMAT}.")
    if task and found != task:
        raise UserError(f"The model in {folder} is for {found}, not for {task}.")
    return card
