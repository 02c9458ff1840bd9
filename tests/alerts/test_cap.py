import re
from xml.etree import ElementTree

import pytest

from quakeapp.alerts.models import Alert
from quakeapp.incidents.models import Report
from quakeapp.incidents.review import reviewing
from tests.alerts.scene import ago, catch_up, delete, let_the_pause_pass, make_rule, predict, report, strike
from tests.api.partner import Partner

pytestmark = pytest.mark.django_db

CAP, ATOM = "{urn:oasis:names:tc:emergency:cap:1.2}", "{http://www.w3.org/2005/Atom}"
# The standard's sequences. Required elements have no mark.
SEQUENCES = {
    "alert": "identifier sender sent status msgType source? scope restriction? addresses? code* note? references? "
    "incidents? info*",
    "info": "language? category+ event responseType* urgency severity certainty audience? eventCode* effective? onset? "
    "expires? senderName? headline? description? instruction? web? contact? parameter* resource* area*",
    "area": "areaDesc polygon* circle* geocode* altitude? ceiling?",
    "parameter": "valueName value",
}
TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d-00:00"
NAME = "[^ ,<&]+"
CONTENTS = {
    **dict.fromkeys(["identifier", "sender"], NAME),
    **dict.fromkeys(["sent", "expires"], TIME),
    "status": "Actual|Exercise|System|Test|Draft",
    "msgType": "Alert|Update|Cancel|Ack|Error",
    "scope": "Restricted",
    "references": f"({NAME},{NAME},{TIME} ?)+",
    "category": "Geo",
    "responseType": "Assess",
    "urgency": "Immediate|Expected|Future|Unknown",
    "severity": "Extreme|Severe|Moderate|Minor|Unknown",
    "certainty": "Observed|Likely|Possible|Unlikely|Unknown",
    "headline": ".{1,160}",
    "circle": r"38\.4400,-122\.7100 \d+",
}


def check(element):
    assert element.tag.startswith(CAP)
    name = element.tag.removeprefix(CAP)
    children = "".join(f"{child.tag.removeprefix(CAP)} " for child in element)
    assert re.fullmatch(re.sub(r"(\w+)([?*+]?) ?", r"(\1 )\2", SEQUENCES.get(name, "")), children), name
    assert re.fullmatch(CONTENTS.get(name, "(?s).*"), element.text or ""), name
    for child in element:
        check(child)


def published(partner, **parameters):
    """The feed's alerts, oldest first, each checked against the standard."""
    feed = ElementTree.fromstring(partner.get("alerts/", **parameters).content)
    links = [entry.find(f"{ATOM}link").get("href") for entry in feed.iter(f"{ATOM}entry")]
    documents = [ElementTree.fromstring(partner.get(link).content) for link in reversed(links)]
    for document in documents:
        check(document)
    return [{node.tag.removeprefix(CAP): node.text for node in document.iter()} for document in documents]


def reference(*alerts):
    return " ".join(f"{alert['sender']},{alert['identifier']},{alert['sent']}" for alert in alerts)


def test_a_thread_from_first_alert_to_cancel(operator):
    make_rule(least_intensity=6, trapped=True)
    quake = strike(cdi=6, place="<b>A & B</b>\x08" + " far away" * 30)
    predict(quake, cdi=8)
    found = report("Trapped ]]></description> \x0b<x> call 707 555 0142", tags=["trapped"])
    with reviewing(found.pk, operator) as review:
        review.dismiss("untrue")
    catch_up()
    delete(quake)

    first, update, trapped, correction, cancel = alerts = published(Partner("read", "text"))
    assert [alert["msgType"] for alert in alerts] == ["Alert", "Update", "Alert", "Update", "Cancel"]
    assert [alert["severity"] for alert in alerts] == ["Severe", "Extreme", "Extreme", "Unknown", "Unknown"]
    assert update["references"] == reference(first)
    assert correction["references"] == reference(trapped)
    assert cancel["references"] == reference(first, update, trapped, correction)
    assert {alert["incidents"] for alert in alerts} == {first["identifier"]}
    assert all(alert["restriction"] for alert in alerts)
    assert first["areaDesc"].startswith("<b>A & B</b>")
    assert "Trapped ]]></description> <x> call […]" in trapped["description"]
    assert "Trapped ]]" not in str(published(Partner("read")))


def test_the_feed_holds_the_unexpired_alerts_of_published_rules(settings):
    settings.EXERCISE = True
    make_rule(name="Italy", least_intensity=6), make_rule(least_intensity=5)
    private = make_rule(least_intensity=6, in_feed=False)
    strike()
    partner = Partner()
    assert [alert["status"] for alert in published(partner)] == ["Exercise"] * 2
    assert len(published(partner, rule="Italy")) == 1
    assert partner.get(f"alerts/{private.alerts.get().uid}/").status_code == 404
    Alert.objects.update(created_at=ago(73 * 60))
    assert published(partner) == []


def test_an_alert_is_superseded_only_when_all_its_reports_are_dismissed(operator):
    make_rule(trapped=True)
    strike()
    report("We are trapped under the roof", "My neighbour cannot get out of the barn", tags=["trapped"])
    for found in Report.objects.all():
        let_the_pause_pass()
        with reviewing(found.pk, operator) as review:
            review.dismiss("untrue")
        catch_up()
    trapped, partial, last = published(Partner())
    assert (partial["msgType"], partial.get("references")) == ("Alert", None)
    assert (last["msgType"], last["references"]) == ("Update", reference(trapped))
