"""The CAP feed: an Atom index of the alerts in force, each a CAP 1.2 document."""

from uuid import UUID

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.feedgenerator import Atom1Feed, Enclosure
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from quakeapp.alerts import cap
from quakeapp.alerts.message import CAUTION, Message
from quakeapp.alerts.models import Alert, Rule
from quakeapp.api.access import AsksForPassword
from quakeapp.api.base import View
from quakeapp.api.formats import CAP, XML, Atom

PUBLISHED = Alert.objects.filter(rule__in_feed=True)


class FeedQuery(serializers.Serializer):
    rule = serializers.CharField(required=False, help_text="Only the alerts of the rule of this name.")


class AlertFeed(AsksForPassword, View):
    """Atom, latest first, with a link to each alert in CAP 1.2. An alert leaves the feed when it expires."""

    summary = "List alerts"
    query = FeedQuery
    renderer_classes = [Atom, XML]

    @extend_schema(responses={200: {"type": "string"}})
    def get(self, request: Request) -> HttpResponse:
        alerts = PUBLISHED.filter(created_at__gt=timezone.now() - settings.AFTERMATH).order_by("-pk")
        if name := self.parameters.get("rule"):
            if not Rule.objects.filter(name=name, in_feed=True).exists():
                raise ValidationError({"rule": "No rule of this name is published in the feed."})
            alerts = alerts.filter(rule__name=name)
        here = request.build_absolute_uri()
        feed = Atom1Feed("quakeapp alerts", here, "", subtitle=CAUTION, author_name="quakeapp", feed_url=here)
        for alert in alerts.only("uid", "topic", "headline", "created_at"):
            link, subject = (
                request.build_absolute_uri(reverse("api:alert", args=[alert.uid])),
                Message(alert, False).subject,
            )
            enclosure = Enclosure(link, "0", CAP.media_type)
            feed.add_item(
                subject, link, subject, unique_id=alert.uid.urn, updateddate=alert.created_at, enclosures=[enclosure]
            )
        return HttpResponse(feed.writeString("utf-8"), feed.content_type)


class AlertDetail(AsksForPassword, View):
    """In CAP 1.2. Posts are quoted only with the scope `text`."""

    summary = "Get an alert"
    renderer_classes = [CAP, XML]

    @extend_schema(responses={200: {"type": "string"}})
    def get(self, request: Request, id: UUID) -> HttpResponse:
        message = Message(get_object_or_404(PUBLISHED, uid=id), self.get_serializer_context()["may_read_text"])
        return HttpResponse(cap.document(message), CAP.media_type)
