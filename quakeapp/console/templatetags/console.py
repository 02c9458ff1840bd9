from datetime import UTC, datetime
from typing import Any

from django import template
from django.conf import settings
from django.urls import reverse
from django.utils.html import format_html, json_script
from django.utils.translation import gettext as _

from modeling.damage.labels import EVALUATED_LANGUAGES
from quakeapp.assessment import scale
from quakeapp.assessment.backlog import Backlog
from quakeapp.assessment.degradation import degraded_because
from quakeapp.changes.models import Change
from quakeapp.console import banner
from quakeapp.console.models import WarningCentre
from quakeapp.console.names import LABEL_NAMES, TAG_NAMES
from quakeapp.posts.models import Score
from quakeapp.quakes.models import Quake

register = template.Library()
register.simple_tag(banner.announcements)
register.simple_tag(banner.unconfirmed_events)
register.simple_tag(degraded_because)
register.filter(scale.numeral)
register.filter(scale.shaking)
register.filter(scale.tenths)

TONES = {"damage": "error", "no_damage": "info", "not_relevant": ""}


@register.simple_tag
def intensity(value: float | None) -> str:
    if value is None or value == "":
        return format_html('<span class="badge" data-level="0" title="{}">–</span>', _("No value"))
    badge = '<span class="badge" data-level="{}" title="{}">{}</span>'
    return format_html(badge, scale.level(value), scale.shaking(value), scale.numeral(value))


@register.simple_tag
def verdict(score: Score) -> str:
    chance = percent(getattr(score, f"p_{score.label}"))
    return format_html('<span class="pill {}">{} {}</span>', TONES[score.label], LABEL_NAMES[score.label], chance)


@register.simple_tag
def map_settings() -> str:
    options = {
        "countries": reverse("console:countries"),
        "towns": reverse("console:towns"),
        "tiles": None if settings.OFFLINE else settings.TILE_URL,
        "attribution": settings.TILE_ATTRIBUTION,
        "zoomIn": _("Zoom in"),
        "zoomOut": _("Zoom out"),
    }
    return json_script(options, "map-settings")


@register.simple_tag
def change_position() -> int:
    return Change.objects.last_position()


@register.simple_tag
def late_since() -> datetime | None:
    return Backlog.late_since()


@register.simple_tag
def warning_centres() -> Any:
    return WarningCentre.objects.order_by("name")


@register.filter
def moment(time: datetime) -> str:
    """A time in UTC, which the page's script turns to local time for those who ask."""
    time = time.astimezone(UTC)
    return format_html(
        '<time class="moment" datetime="{}">{} UTC</time>', time.isoformat(), f"{time:%Y-%m-%d %H:%M:%S}"
    )


@register.filter
def percent(chance: float) -> str:
    """Never 0% or 100%, which would claim a certainty that no model has."""
    return "<1%" if chance < 0.005 else ">99%" if chance > 0.995 else f"{chance:.0%}"


@register.filter
def roughly(number: int) -> int:
    return int(float(f"{number:.2g}"))


@register.filter
def is_assessable(quake: Quake) -> bool:
    return Quake.objects.assessable().filter(pk=quake.pk).exists()


@register.filter
def tag_name(tag: str) -> str:
    return str(TAG_NAMES.get(tag, tag))


@register.filter
def is_evaluated(language: str) -> bool:
    return language in EVALUATED_LANGUAGES


@register.filter
def is_web_address(address: str) -> bool:
    return address.startswith(("https://", "http://"))


@register.filter
def is_coastal(quake: Quake) -> bool:
    from quakeapp.console.coast import is_coastal  # Loads pandas and the coastline, which most pages do without.

    return is_coastal(quake.lat, quake.lon)
