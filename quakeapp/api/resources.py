"""What partners see of quakes, incidents, reports, detections and posts: in lists, singly and in the change feed."""

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Case, OuterRef, QuerySet, Value, When
from rest_framework import serializers
from rest_framework.serializers import BooleanField, CharField, ChoiceField, DateTimeField, IntegerField, ListField

from modeling.damage.labels import LABELS, TAGS
from quakeapp.api.rows import Feature, Restricted, Row, number
from quakeapp.assessment.listing import quakes_with_predictions
from quakeapp.assessment.models import Basis, Detection
from quakeapp.changes.models import Mode
from quakeapp.incidents.models import Incident, PlacedBy, Reason, Report, State, Verdict
from quakeapp.posts.models import Post, Score
from quakeapp.quakes.models import Alias, Quake


def quakes() -> QuerySet[Quake]:
    codes = Alias.objects.filter(quake=OuterRef("pk")).order_by("code").values("code")
    return quakes_with_predictions().annotate(ids=ArraySubquery(codes))


class PredictionSerializer(Row):
    cdi_predicted = number("Predicted CDI, supposing that someone reports the quake.")
    cdi_low = number("Lower end of the 80% interval.")
    cdi_high = number("Upper end of the 80% interval.")
    p_felt = number("The chance that someone reports the quake.")
    p_strong = number("The chance of intensity VI or more. Rank quakes by this.")
    mmi_predicted = number("Predicted ShakeMap intensity.")
    cdi_from_posts = number("CDI by the paper's model, where the quake's group has one.")
    cdi_seismic = number("Predicted CDI before posts were counted.")
    basis = ChoiceField(Basis.choices, allow_null=True)
    posts = IntegerField(allow_null=True, help_text="Posts in the quake's window.")
    explanation = CharField(allow_null=True)
    as_of = DateTimeField(allow_null=True)
    mode = ChoiceField(Mode.values, allow_null=True, help_text="Only a live one was made as the quake happened.")
    model_version = IntegerField(allow_null=True)
    in_sample = BooleanField(allow_null=True, help_text="The model was trained on this quake.")


class OriginSerializer(Row):
    id = CharField(source="code", help_text="The id that the catalogue prefers at present.")
    ids = ListField(child=CharField(), help_text="Every id that it has had. Each still resolves.")
    key = IntegerField(source="pk", help_text="Never changes, as the id may.")
    time = DateTimeField()
    mag = number("Magnitude.")
    mag_type = CharField()
    depth = number("In kilometres.")
    place = CharField()
    updated = DateTimeField(allow_null=True, help_text="By the catalogue's clock.")
    cdi_usgs = number("The highest Did You Feel It? intensity.")
    mmi_usgs = number("The highest ShakeMap intensity.")


class QuakePropertiesSerializer(OriginSerializer, PredictionSerializer):
    """The prediction's fields are null until the quake has been assessed."""


class QuakeSerializer(Feature):
    id = CharField()
    properties = QuakePropertiesSerializer()


def incidents() -> QuerySet[Incident]:
    codes = Quake.objects.standing().filter(member__incident=OuterRef("pk")).order_by("time", "pk").values("code")
    return Incident.objects.standing().annotate(codes=ArraySubquery(codes))


class IncidentPropertiesSerializer(Row):
    id = IntegerField(source="pk")
    main_quake = CharField(source="main__code", help_text="The id of the largest quake.")
    mag = number("The main quake's magnitude.", source="main__mag")
    place = CharField(source="main__place")
    quakes = ListField(source="codes", child=CharField(), help_text="Their ids. Empty if all have been deleted.")
    radius_km = serializers.FloatField(help_text="Quakes this near the main one belong to it.")
    started_at = DateTimeField()
    ends_at = DateTimeField(help_text="Later quakes and posts are not followed.")


class IncidentSerializer(Feature):
    properties = IncidentPropertiesSerializer()


def reports() -> QuerySet[Report]:
    return Report.objects.standing()


class ReportPropertiesSerializer(Row):
    id = IntegerField(source="pk", help_text="Never changes.")
    incident = IntegerField()
    first_seen = DateTimeField()
    last_seen = DateTimeField()
    updated_at = DateTimeField()
    copies = IntegerField(help_text="Posts that say this, the first included.")
    accounts = IntegerField(help_text="Independent accounts among them.")
    p_damage = serializers.FloatField()
    tags = ListField(child=ChoiceField(TAGS))
    is_old = BooleanField(help_text="First seen before the quake, so it is no evidence.")
    place = CharField()
    placed_by = ChoiceField(PlacedBy.choices, allow_blank=True)
    area_km = number("The radius of the region, if that is all that it names.")
    state = ChoiceField(State.values, help_text="How far the operators have got with it.")
    verdict = ChoiceField(Verdict.values, allow_blank=True, help_text="Empty while it is unverified.")
    reason = ChoiceField(Reason.choices, allow_blank=True, help_text="Why it was dismissed.")
    post = IntegerField(allow_null=True, help_text="Null once its author has deleted it.")
    text = Restricted(source="post__text")
    author = Restricted(source="post__author")
    permalink = Restricted(source="post__permalink")


class ReportSerializer(Feature):
    properties = ReportPropertiesSerializer()


def detections() -> QuerySet[Detection]:
    return Detection.objects.all()


class DetectionPropertiesSerializer(Row):
    id = IntegerField(source="pk")
    started_at = DateTimeField()
    detected_at = DateTimeField()
    place = CharField(help_text="Where the witnesses are, which may be far from the epicentre.")
    radius_km = number("Of the witnesses' area.")
    posts = IntegerField()
    mode = ChoiceField(Mode.values)
    quake = CharField(source="quake__code", allow_null=True, help_text="Null while no catalogued quake explains it.")


class DetectionSerializer(Feature):
    properties = DetectionPropertiesSerializer()


def posts() -> QuerySet[Post]:
    label = Case(*(When(Score.is_labelled(label), then=Value(label)) for label in LABELS))
    return Post.objects.filter(erased_at=None).annotate(label=label)


class PostSerializer(Row):
    """The scores are null until the post has been read, or if it has no text."""

    id = IntegerField(source="pk")
    created_at = DateTimeField()
    network = CharField()
    lang = CharField(source="description__lang", allow_null=True)
    label = ChoiceField(LABELS, allow_null=True)  # type: ignore[assignment]
    p_damage = number("The chance that it reports damage.", source="score__p_damage")
    p_eyewitness = number("The chance that its author felt the quake.", source="score__p_eyewitness")
    tags = ListField(source="score__tags", child=ChoiceField(TAGS), allow_null=True)
    text = Restricted()
    author = Restricted()
    external_id = Restricted()
    permalink = Restricted()
