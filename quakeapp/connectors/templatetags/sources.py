from datetime import timedelta
from typing import Any

from django import template
from django.conf import settings

from quakeapp.connectors.models import Feed, Health, Retention

register = template.Library()

TONES = {Health.LISTENING: "success", Health.RETRYING: "warning", Health.BEHIND: "warning", Health.DOWN: "error"}


@register.inclusion_tag("connectors/banner.html", takes_context=True)
def source_banner(context: template.Context) -> dict[str, Any]:
    """Says when silence on the console does not mean a quiet world. Empty when all is well."""
    if settings.EXERCISE:
        return {}
    feeds = list(Feed.objects.filter(enabled=True).order_by("name"))
    return {
        "is_offline": settings.OFFLINE,
        "down": [feed for feed in feeds if feed.health == Health.DOWN],
        "behind": [feed for feed in feeds if feed.health == Health.BEHIND],
        "lacks_quakes": all(feed.brings_posts for feed in feeds),
        "lacks_posts": not any(feed.brings_posts for feed in feeds),
        "asks_retention": context["user"].has_perm("connectors.add_retention") and not Retention.objects.exists(),
    }


@register.filter
def tone(health: Health) -> str:
    return TONES.get(health, "")


@register.filter
def span(duration: timedelta) -> str:
    """In the largest unit that leaves two or more."""
    seconds = duration.total_seconds()
    size, unit = next((each for each in ((86400, "d"), (3600, "h"), (60, "min")) if seconds >= 2 * each[0]), (1, "s"))
    return f"{seconds / size:.0f}\N{NO-BREAK SPACE}{unit}"
