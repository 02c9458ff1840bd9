"""What operators read in place of the classifier's own names."""

from django.utils.translation import gettext_lazy as _

LABEL_NAMES = {
    "damage": _("Damage"),
    # A post that mentions no damage is no all-clear.
    "no_damage": _("No damage mentioned"),
    "not_relevant": _("Not relevant"),
}
TAG_NAMES = {
    "trapped": _("Trapped or asking for help"),
    "casualties": _("Casualties"),
    "collapse": _("Collapse"),
    "fire_or_gas": _("Fire or gas"),
    "utilities": _("Utilities"),
    "roads": _("Roads"),
}
