from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from quakeapp.places.boxes import Box


class Region(NamedTuple):
    name: str | Promise
    box: Box


WORLD = Box(-165, -55, 190, 68)
REGIONS = {
    "italy": Region(_("Italy"), Box(6, 35, 19.5, 47.5)),
    "mediterranean": Region(_("Europe and the Mediterranean"), Box(-25, 28, 45, 68)),
    "west-asia": Region(_("Middle East and Central Asia"), Box(34, 12, 80, 48)),
    "himalaya": Region(_("South Asia and China"), Box(66, 5, 123, 48)),
    "japan": Region(_("Japan, Taiwan and Kamchatka"), Box(119, 21, 165, 60)),
    "southeast-asia": Region(_("Southeast Asia"), Box(92, -12, 142, 21)),
    "oceania": Region(_("Oceania"), Box(112, -56, 195, 0)),
    "alaska": Region(_("Alaska and the Aleutians"), Box(168, 49, 232, 72)),
    "california": Region(_("California"), Box(-126, 31.5, -114, 42.5)),
    "north-america": Region(_("United States and Canada"), Box(-132, 24, -52, 60)),
    "central-america": Region(_("Mexico and Central America"), Box(-118, 5, -77, 33)),
    "caribbean": Region(_("Caribbean"), Box(-85, 10, -58, 24)),
    "south-america": Region(_("South America"), Box(-84, -57, -34, 13)),
    "africa": Region(_("Africa"), Box(-19, -36, 52, 38)),
}
