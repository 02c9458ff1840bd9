"""A stored quake's local intensity."""

from datetime import datetime, timedelta
from functools import lru_cache, partial

from django.contrib.gis.geos import Point
from django.contrib.gis.measure import Distance
from django.db.models import Min

from modeling.intensity.local import Attenuation, Field
from modeling.intensity.local_witnesses import FIRST_HAND_TIME, LIKELY, witnesses
from modeling.intensity.seismic import USUAL_DEPTH_KM
from quakeapp.assessment.frames import frame_of
from quakeapp.assessment.models import Assessment
from quakeapp.places.finding import find_places
from quakeapp.posts.models import Post
from quakeapp.quakes.models import Quake

# After a larger quake this near and this recent, there is no telling which one a witness means.
RIVAL_DISTANCE, RIVAL_TIME = Distance(km=500), timedelta(hours=3)
MOST_POSTS = 20_000
COLUMNS = {
    **dict.fromkeys(["text", "author"], str),
    **dict.fromkeys(["lat", "lon", "description__home_lat", "description__home_lon", "description__home_town"], float),
    **dict.fromkeys(["score__p_eyewitness", "score__p_bulletin", "score__p_damage"], float),
    "score__is_repost": bool,
}


def local_field(quake: Quake, now: datetime | None = None) -> Field | None:
    """The field for the quake's latest assessment, or for the one issued by `now`. None if there is none."""
    issued = quake.assessments.filter(as_of__lte=now) if now else quake.assessments.filter(is_latest=True)
    assessment = issued.select_related("revision").order_by("as_of", "pk").last()
    return _field(assessment, assessment.as_of) if assessment else None


# An assessment never changes, and new posts lead to a new one.
@lru_cache(maxsize=32)
def _field(assessment: Assessment, as_of: datetime) -> Field:
    origin = assessment.revision
    assert origin.mag is not None
    depth = USUAL_DEPTH_KM if origin.depth is None else max(origin.depth, 1)
    rivals = Quake.objects.assessable().filter(
        mag__gt=origin.mag,
        time__range=(origin.time - RIVAL_TIME, origin.time + FIRST_HAND_TIME),
        epicentre__dwithin=(Point(origin.lon, origin.lat, srid=4326), RIVAL_DISTANCE),
    )
    first_rival = rivals.exclude(pk=origin.quake_id).aggregate(time=Min("time"))["time"]
    end = min(as_of, first_rival or origin.time + FIRST_HAND_TIME)

    stored = Post.objects.filter(created_at__range=(origin.time, end), repost_of="", score__p_eyewitness__gte=LIKELY)
    posts = frame_of(list(stored.order_by("created_at", "pk").values_list(*COLUMNS)[:MOST_POSTS]), COLUMNS)
    posts = posts.rename(columns=lambda name: name.rpartition("__")[2])
    located = witnesses(posts, origin.lat, origin.lon, partial(find_places, lat=origin.lat, lon=origin.lon))
    return Field.of(Attenuation(origin.lat, origin.lon, depth, origin.mag, assessment.cdi), located)
