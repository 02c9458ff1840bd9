"""An alert as its reader gets it, the same on every channel."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.conf import settings
from django.utils.text import Truncator

from quakeapp.alerts.models import Alert, Topic
from quakeapp.incidents.models import Report, Verdict
from quakeapp.incidents.privacy import mask_phone_numbers

CAUTION = "Tsunami is not assessed here: follow your warning centre. No reports does not mean no damage."
MOST_QUOTED = 10
LONGEST_QUOTE = 300
LONGEST_SUBJECT = 160
# Sent on under our name, a rumour of one would pass for a warning.
TSUNAMI = re.compile(r"t?sunami|maremot|tidal wave|津波", re.IGNORECASE)
WITHHELD = "(not quoted: read it on the site)"
# Line breaks would end a header, XML has no way to write most of the rest, and some reverse the text around them.
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def printable(text: str) -> str:
    return CONTROLS.sub(" ", text)


def one_line(text: str, longest: int) -> str:
    return Truncator(" ".join(printable(text).split())).chars(longest)


def quote(text: str) -> str:
    # Masked before it is cut, or half of a number would no longer look like one.
    return WITHHELD if TSUNAMI.search(text) else one_line(mask_phone_numbers(printable(text)), LONGEST_QUOTE)


@dataclass
class Message:
    alert: Alert
    quotes_posts: bool

    @property
    def status(self) -> str:
        """In CAP's words."""
        return "Test" if self.alert.topic == Topic.TEST else "Exercise" if settings.EXERCISE else "Actual"

    @property
    def mark(self) -> str:
        return "" if self.status == "Actual" else f"[{self.status.upper()}] "

    @property
    def subject(self) -> str:
        return one_line(self.mark + self.alert.headline, LONGEST_SUBJECT)

    @cached_property
    def reports(self) -> list[Report]:
        ids = self.alert.reports[:MOST_QUOTED]
        found = Report.objects.select_related("post").in_bulk(ids)
        return [found[pk] for pk in ids]

    def text_of(self, report: Report) -> str | None:
        return quote(report.post.text) if self.quotes_posts and report.post and report.post.text else None

    def line_of(self, report: Report) -> str:
        verdict = report.verdict or "unverified"
        if verdict == Verdict.DISMISSED:
            verdict += f": {report.get_reason_display().lower()}"
        text = self.text_of(report)
        place = one_line(report.place, LONGEST_QUOTE) or "place unknown"
        return f"- {report}, {place} ({verdict})" + (f": “{text}”" if text else "")

    @property
    def description(self) -> str:
        lines = list(map(self.line_of, self.reports))
        if unlisted := len(self.alert.reports) - len(lines):
            lines.append(f"- and {unlisted} more")
        exercise = "This is an exercise. Nothing in it is real." if self.status == "Exercise" else ""
        return "\n\n".join(filter(None, [exercise, printable(self.alert.description), "\n".join(lines)]))

    @property
    def body(self) -> str:
        rule = f"\nSent by the rule “{self.alert.rule}”." if self.alert.rule else ""
        return f"{self.description}\n\n{self.alert.link}\n\n{CAUTION}{rule}"

    def as_json(self) -> dict[str, Any]:
        alert = self.alert
        shown = ["id", "place", "lat", "lon", "tags", "verdict", "reason"]
        reports = [
            {name: getattr(each, name) for name in shown} | {"text": self.text_of(each)} for each in self.reports
        ]
        data = {
            "id": alert.uid,
            "thread": alert.thread,
            "status": self.status.lower(),
            "rule": alert.rule and alert.rule.name,
            "headline": self.subject,
            "description": self.description,
            "caution": CAUTION,
            "url": alert.link,
            "quake": alert.facts or None,
            "report_count": len(alert.reports),
            "reports": reports,
            "cancels": list(alert.cancels.order_by("pk").values_list("uid", flat=True)),
        }
        return {"type": f"alert.{alert.topic}", "timestamp": alert.created_at, "data": data}
