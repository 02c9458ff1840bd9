"""The models: their cards, and the damage classifier for partners' own texts."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from modeling.damage.labels import LABELS, PROBABILITIES, TAGS
from modeling.errors import UserError
from quakeapp.accounts.models import Scope
from quakeapp.api.base import Batch, List, Strict, View
from quakeapp.api.errors import Unavailable
from quakeapp.api.rows import Row
from quakeapp.assessment.trained import active
from quakeapp.registry.models import ModelVersion, Task

MOST_TEXTS = 500
LONGEST_TEXT = 5000


class CardSerializer(Row):
    version = serializers.IntegerField(source="pk")
    task = serializers.ChoiceField(Task.choices)
    group = serializers.CharField()
    method = serializers.CharField()
    created_at = serializers.DateTimeField()
    card = serializers.DictField(help_text="Its data and their credits, its settings and its measured accuracy.")


class CardList(List):
    """The cards of the models that are in use."""

    summary = "List the active models"
    queryset = ModelVersion.objects.filter(is_active=True)
    serializer_class = CardSerializer


class TextsSerializer(Strict):
    texts = Batch(child=serializers.CharField(max_length=LONGEST_TEXT), min_length=1, max_length=MOST_TEXTS)
    fast = serializers.BooleanField(default=False, help_text="Do without the encoder: quicker, and less accurate.")


class ClassifiedSerializer(serializers.Serializer):
    label = serializers.ChoiceField(LABELS)  # type: ignore[assignment]
    p_damage = serializers.FloatField()
    p_no_damage = serializers.FloatField()
    p_not_relevant = serializers.FloatField()
    tags = serializers.ListField(child=serializers.ChoiceField(TAGS))
    places = serializers.ListField(child=serializers.CharField(), help_text="As they are written in the text.")


class ClassificationSerializer(serializers.Serializer):
    model_version = serializers.IntegerField()
    results = ClassifiedSerializer(many=True, help_text="One for each text, in order.")


class Classify(View):
    """Damage, no damage or not relevant, as the live pipeline would settle it. The texts are not stored."""

    summary = "Classify texts"
    scope = Scope.CLASSIFY
    serializer_class = TextsSerializer
    refusals = {503: "The model cannot be loaded at present."}

    @extend_schema(responses=ClassificationSerializer)
    def post(self, request: Request) -> Response:
        body = self.body()
        from modeling.text.language import identify
        from quakeapp.connectors.values import post_text
        from quakeapp.places.finding import find_names

        texts = list(map(post_text, body["texts"]))
        try:
            classifier = active(Task.DAMAGE)
            score = classifier.model.first_scores if body["fast"] else classifier.model.final_scores
            scores = score(texts, list(map(identify, texts)))
        except UserError as error:
            raise Unavailable(str(error)) from None
        chances = scores[list(PROBABILITIES)].astype(float)
        labels = [LABELS[best] for best in chances.to_numpy().argmax(axis=1)]
        results = chances.round(4).assign(label=labels, tags=scores["tags"], places=find_names(texts))
        return Response({"model_version": classifier.version.pk, "results": results.to_dict("records")})
