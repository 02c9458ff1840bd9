"""A quake with its prediction beside USGS's value, as one flat row: what the map, the API and exports all show."""

from django.db.models import F, FilteredRelation, Q

from quakeapp.quakes.models import Quake, QuakeQuerySet

# Public name: field of the assessment.
PREDICTION = {
    "posts": "posts",
    "basis": "basis",
    "cdi_predicted": "cdi",
    "cdi_low": "cdi_low",
    "cdi_high": "cdi_high",
    "p_felt": "p_felt",
    "p_strong": "p_strong",
    "mmi_predicted": "mmi",
    "cdi_from_posts": "cdi_from_posts",
    "cdi_seismic": "cdi_seismic",
    "explanation": "explanation",
    "as_of": "as_of",
    "mode": "mode",
    "model_version": "model",
    "in_sample": "in_sample",
}
# A table's columns after the id.
EXPORTED = [
    *("time", "mag", "posts", "basis", "cdi_predicted", "cdi_low", "cdi_high", "p_felt", "p_strong"),
    *("mmi_predicted", "cdi_from_posts", "cdi_usgs", "mmi_usgs", "cdi_seismic", "lat", "lon", "depth", "place"),
    *("as_of", "mode", "model_version", "in_sample", "explanation"),
]


def quakes_with_predictions() -> QuakeQuerySet:
    """Standing quakes, with the PREDICTION names as annotations. They are null until a quake is assessed."""
    latest = FilteredRelation("assessments", condition=Q(assessments__is_latest=True))
    prediction = {name: F(f"latest__{field}") for name, field in PREDICTION.items()}
    return Quake.objects.standing().with_usgs().annotate(latest=latest).annotate(**prediction)


def assessed_quakes() -> QuakeQuerySet:
    return quakes_with_predictions().filter(Q(latest__isnull=False))
