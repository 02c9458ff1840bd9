"""A stored quake's local intensity."""

from datetime import datetime

from modeling.intensity.local import Field
from modeling.intensity.seismic import USUAL_DEPTH_KM
from quakeapp.quakes.models import Quake


def local_field(quake: Quake, now: datetime | None = None) -> Field | None:
    assessment = quake.assessments.filter(is_latest=True).first()
    if not assessment or quake.mag is None:
        return None
    return Field(quake.lat, quake.lon, max(quake.depth or USUAL_DEPTH_KM, 1), quake.mag, assessment.cdi)
