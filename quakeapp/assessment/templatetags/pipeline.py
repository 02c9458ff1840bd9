from typing import Any

from django import template

from quakeapp.assessment.backlog import Backlog

register = template.Library()


@register.inclusion_tag("assessment/backlog.html")
def backlog() -> dict[str, Any]:
    return {"backlog": Backlog.measure()}
