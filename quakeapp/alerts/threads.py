"""All that a rule says about one incident is one thread."""

import uuid
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db.models import Q

from quakeapp.alerts.models import Alert, Delivery, Rule, Topic
from quakeapp.alerts.models.alerts import AlertQuerySet
from quakeapp.alerts.wording import Wording
from quakeapp.assessment.listing import PREDICTION
from quakeapp.assessment.models import Assessment
from quakeapp.assessment.scale import level
from quakeapp.connectors.output import cell
from quakeapp.incidents.models import Incident
from quakeapp.incidents.sequences import are_one_sequence, shape
from quakeapp.quakes.models import Quake

PREDICTED = ["cdi_predicted", "cdi_low", "cdi_high", "p_felt", "p_strong", "basis", "posts"]


def sequence_of(quake: Quake) -> Incident:
    """Its incident or, since an alert does not wait for one to be opened, the one that it would open."""
    return Incident.objects.of(quake) or shape(Incident(), [quake])


def are_same(one: Incident, other: Incident) -> bool:
    return one.pk == other.pk if one.pk and other.pk else are_one_sequence(one, other)


@dataclass
class Thread:
    """Found anew each time from the quake in question, and so right after incidents are joined or split."""

    rule: Rule
    quake: Quake

    @cached_property
    def sequence(self) -> Incident:
        return sequence_of(self.quake)

    @cached_property
    def alerts(self) -> AlertQuerySet:
        period = (self.sequence.started_at - settings.AFTERMATH, self.sequence.ends_at)
        told = self.rule.alerts.filter(Q(quake__time__range=period) | Q(quake=self.quake)).values("quake")
        others = Quake.objects.filter(pk__in=told).select_related("merged_into")
        same = [other for other in others if are_same(sequence_of(other.merged_into or other), self.sequence)]
        return Alert.objects.filter(rule=self.rule, quake__in=[self.quake, *same]).order_by("pk")

    def post(self, topic: Topic, wording: Wording, reports: list[int] | None = None) -> Alert:
        """Call it in the transaction that consumes the news, so that the alert is made exactly once."""
        uid = uuid.uuid4()
        assessment = Assessment.objects.current().filter(quake=self.quake).first()
        about = self.sequence if reports and self.sequence.pk else self.quake
        alert = self.rule.alerts.create(
            uid=uid,
            thread=self.alerts.values_list("thread", flat=True).first() or uid,
            quake=self.quake,
            topic=topic,
            **wording._asdict(),
            link=settings.SITE_URL + about.get_absolute_url(),
            facts=self.facts(assessment),
            level=level(assessment.cdi) if assessment else None,
            reports=reports or [],
        )
        channels = self.rule.channels.filter(is_enabled=True)
        Delivery.objects.bulk_create(Delivery(alert=alert, channel=channel) for channel in channels)
        return alert

    def facts(self, assessment: Assessment | None) -> dict[str, Any]:
        quake = self.quake
        origin = {name: getattr(quake, name) for name in ["lat", "lon", "depth", "mag", "place"]}
        predicted = {name: getattr(assessment, PREDICTION[name], None) for name in PREDICTED}
        sequence = {"incident": self.sequence.pk, "radius_km": round(self.sequence.radius_km)}
        return {"id": quake.code, "time": cell(quake.time), **origin, **sequence, **predicted}
