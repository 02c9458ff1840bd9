"""The active models. Each batch asks anew which they are, so an activation reaches every worker without a restart."""

from dataclasses import dataclass
from functools import lru_cache
from pkgutil import resolve_name
from typing import Any

from modeling.errors import UserError
from quakeapp.registry.models import ModelVersion, Task

# By name, so that a worker holds only the libraries of the models that it runs.
LOADERS: dict[str, str] = {
    Task.DAMAGE: "modeling.damage:load",
    Task.INTENSITY: "modeling.intensity.default:IntensityModel.load",
    Task.PAPER_CDI: "modeling.intensity.paper:PaperModel.load",
    Task.PROTO_WORDS: "modeling.intensity.protowords:ProtoWords.load",
}


@dataclass(frozen=True)
class Trained:
    version: ModelVersion
    model: Any


@lru_cache(maxsize=12)
def load(version: ModelVersion) -> Trained:
    return Trained(version, resolve_name(LOADERS[version.task])(version.folder()))


def active_by_group(task: Task) -> dict[str, Trained]:
    return {each.group: load(each) for each in ModelVersion.objects.filter(task=task, is_active=True).defer("card")}


def active(task: Task) -> Trained:
    if trained := active_by_group(task).get(""):
        return trained
    raise UserError(f"No {task} model is active.")
