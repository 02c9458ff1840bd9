from typing import Any

from django import template

from quakeapp.registry.models import ModelVersion, Task
from quakeapp.training.models import Run, State
from quakeapp.training.promotion import current_comparison, standing_promotion

register = template.Library()

TASKS = {"damage": [Task.DAMAGE], "intensity": [Task.INTENSITY, Task.PAPER_CDI, Task.PAPER_MMI]}
CANDIDATES_SHOWN = 2


@register.inclusion_tag("training/in_service.html", takes_context=True)
def in_service(context: template.Context, job: str) -> dict[str, Any]:
    """The active versions of one kind of model, and the newest ones that have yet to serve."""
    versions = ModelVersion.objects.filter(task__in=TASKS[job]).defer("card")
    active = versions.filter(is_active=True).order_by("task", "group")
    unused = versions.filter(is_active=False, is_starter=False, promotions=None).order_by("-pk")[:CANDIDATES_SHOWN]
    return {
        "job": job,
        "perms": context["perms"],
        "active": [(version, standing_promotion(version)) for version in active],
        "candidates": [(version, tested) for version in unused if (tested := current_comparison(version))],
    }


@register.simple_tag
def runs_of_note() -> list[Run]:
    """Those under way, or else the latest if it failed."""
    runs = Run.objects.defer("upload", "log").order_by("-pk")
    return list(runs.unfinished()) or [run for run in runs[:1] if run.state == State.FAILED]


@register.filter
def on_axis(measure: dict[str, float]) -> dict[str, str]:
    """Where a gain and its interval lie on an axis of 200 units, with no gain in the middle."""
    reach = max(abs(measure[name]) for name in ("low", "gain", "high")) or 1
    return {name: f"{100 + 92 * measure[name] / reach:.1f}" for name in ("low", "gain", "high")}
