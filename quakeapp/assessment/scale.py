"""The intensity scale in USGS's numerals and words."""

import math

from django.utils.translation import gettext_lazy as _

NUMERALS = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"]
SHAKING = [
    _("Not felt"),
    _("Weak"),
    _("Weak"),
    _("Light"),
    _("Moderate"),
    _("Strong"),
    _("Very strong"),
    _("Severe"),
    _("Violent"),
    _("Extreme"),
]


def level(intensity: float) -> int:
    # Half up, as USGS rounds: Python's round() would make 6.5 a VI.
    return min(max(math.floor(intensity + 0.5), 1), len(NUMERALS))


def tenths(intensity: float) -> float:
    """To one decimal, but never up into the next level: 7.46 is a VII, and must not read 7.5 beside it."""
    return min(round(intensity, 1), level(intensity) + 0.4)


def numeral(intensity: float) -> str:
    return NUMERALS[level(intensity) - 1]


def shaking(intensity: float) -> str:
    return str(SHAKING[min(level(intensity), len(SHAKING)) - 1])
