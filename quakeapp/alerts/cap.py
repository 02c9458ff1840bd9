"""Alerts in the Common Alerting Protocol 1.2, whose schema fixes the order of the elements."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit
from xml.etree.ElementTree import Element, SubElement, tostring

from django.conf import settings

from quakeapp.alerts.message import CAUTION, Message, printable
from quakeapp.alerts.models import Alert, Topic

NAMESPACE = "urn:oasis:names:tc:emergency:cap:1.2"
# The least predicted intensity of each severity.
SEVERITIES = {8: "Extreme", 6: "Severe", 5: "Moderate", 1: "Minor"}
# Urgency, severity and certainty. A retraction claims nothing, least of all that the danger is past.
GRADES: dict[str, tuple[str, str, str]] = {
    Topic.TRAPPED: ("Immediate", "Extreme", "Possible"),
    Topic.CONFIRMED: ("Immediate", "Severe", "Observed"),
    Topic.UNCONFIRMED: ("Immediate", "Severe", "Possible"),
    Topic.CORRECTION: ("Unknown", "Unknown", "Unknown"),
    Topic.CANCEL: ("Unknown", "Unknown", "Unknown"),
}
PARAMETERS = ["id", "time", "mag", "depth", "cdi_predicted", "cdi_low", "cdi_high", "p_strong"]

Children = Iterable[tuple[str, Any]]


def sender() -> str:
    return f"quakeapp@{urlsplit(settings.SITE_URL).hostname}"


def moment(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%S}-00:00"


def referenced(alert: Alert) -> list[Alert]:
    """An Update supersedes what it names, so it names only alerts on its own topic; a correction, those now void."""
    earlier = Alert.objects.filter(thread=alert.thread, pk__lt=alert.pk).order_by("pk")
    if alert.topic == Topic.CANCEL:
        return list(alert.cancels.order_by("pk"))
    if alert.topic == Topic.CORRECTION:
        return emptied_by(alert)
    if alert.topic == Topic.SHAKING and alert.quake:
        return list(earlier.filter(topic=Topic.SHAKING).exclude(cancelled_by__lt=alert.pk).about(alert.quake))
    return []


def emptied_by(correction: Alert) -> list[Alert]:
    """The alerts of which it dismisses the last report. One that still tells of any must not be superseded."""
    so_far = Alert.objects.filter(rule=correction.rule, pk__lte=correction.pk).order_by("pk")
    corrections = so_far.filter(topic=Topic.CORRECTION)
    return [
        told
        for told in so_far.filter(reports__overlap=correction.reports).exclude(topic=Topic.CORRECTION)
        if set(told.reports) <= {pk for later in corrections.filter(pk__gt=told.pk) for pk in later.reports}
    ]


def grades(alert: Alert) -> tuple[str, str, str]:
    if alert.topic != Topic.SHAKING:
        return GRADES[alert.topic]
    severity = next(name for least, name in SEVERITIES.items() if (alert.level or 1) >= least)
    return "Immediate", severity, "Likely" if alert.facts["p_strong"] > 0.5 else "Possible"


def info(message: Message) -> Children:
    alert, quake = message.alert, message.alert.facts
    circle = f"{quake['lat']:.4f},{quake['lon']:.4f} {quake['radius_km']}"
    return [
        ("language", "en"),
        ("category", "Geo"),
        ("event", "Earthquake"),
        ("responseType", "Assess"),
        *zip(["urgency", "severity", "certainty"], grades(alert), strict=True),
        ("expires", moment(alert.created_at + settings.AFTERMATH)),
        ("senderName", "quakeapp"),
        ("headline", message.subject),
        ("description", message.description),
        ("instruction", CAUTION),
        ("web", alert.link),
        *(
            ("parameter", [("valueName", f"quake_{name}"), ("value", quake[name])])
            for name in PARAMETERS
            if quake[name] is not None
        ),
        ("area", [("areaDesc", quake["place"] or "Around the epicentre"), ("circle", circle)]),
    ]


def document(message: Message) -> bytes:
    alert = message.alert
    references = " ".join(f"{sender()},{each.uid},{moment(each.created_at)}" for each in referenced(alert))
    children = [
        ("identifier", alert.uid),
        ("sender", sender()),
        ("sent", moment(alert.created_at)),
        ("status", message.status),
        ("msgType", "Cancel" if alert.topic == Topic.CANCEL else "Update" if references else "Alert"),
        ("scope", "Restricted"),
        ("restriction", "For emergency agencies. Not a public warning."),
        *([("references", references)] if references else []),
        ("incidents", alert.thread),
        ("info", info(message)),
    ]
    return tostring(fill(Element("alert", xmlns=NAMESPACE), children), "utf-8", xml_declaration=True)


def fill(parent: Element, children: Children) -> Element:
    for name, content in children:
        child = SubElement(parent, name)
        if isinstance(content, list):
            fill(child, content)
        else:
            child.text = printable(str(content))
    return parent
