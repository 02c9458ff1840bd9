"""The active models. Each batch asks anew which they are, so an activation reaches every worker without a restart."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from modeling.intensity.default import IntensityModel
from modeling.intensity.paper import PaperModel

import modeling.damage
from modeling.errors import UserError
from modeling.intensity.protowords import ProtoWords
from quakeapp.registry.models import ModelVersion, Task

LOADERS: dict[str, Any] = {
    Task.DAMAGE: modeling.damage.load,
    Task.INTENSITY: IntensityModel.load,
    Task.PAPER_CDI: PaperModel.load,
    Task.PROTO_WORDS: ProtoWords.load,
}


@dataclass(frozen=True)
class Trained:
    version: ModelVersion
    model: Any


@lru_cache(maxsize=12)
def load(version: ModelVersion) -> Trained:
    return Trained(version, LOADERS[version.task](version.folder()))


def active_by_group(task: Task) -> dict[str, Trained]:
    return {each.group: load(each) for each in ModelVersion.objects.filter(task=task, is_active=True).defer("card")}


def active(task: Task) -> Trained:
    if trained := active_by_group(task).get(""):
        return trained
    raise UserError(f"No {task} model is active.")
