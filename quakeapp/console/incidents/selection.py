"""Which of an incident's reports a page shows. All of it is in the address."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User
from django.db.models import Count, Q
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from quakeapp.incidents.models import Incident, State, Verdict
from quakeapp.incidents.models.reports import COUNTS, PINNED, ReportQuerySet

ORDERS = {"latest": ["-first_seen", "-pk"], "told": ["-accounts", "-copies", "-pk"]}


def with_posts(reports: ReportQuerySet) -> ReportQuerySet:
    return reports.select_related("post__description", "owner")


@dataclass
class Selection:
    incident: Incident
    query: QueryDict
    user: User
    read_until: datetime

    def asked(self, name: str) -> str:
        return self.query.get(name, "").replace("\0", "").strip()

    def views(self) -> dict[str, tuple[str, Q]]:
        unclosed = ~Q(state=State.CLOSED)
        return {
            "open": (pgettext("damage reports", "Open"), Q(is_old=False) & unclosed),
            "unread": (_("New to you"), COUNTS & Q(filed_at__gt=self.read_until)),
            "trapped": (pgettext("damage reports", "Trapped"), PINNED),
            "unplaced": (pgettext("damage reports", "Unplaced"), COUNTS & Q(place="")),
            "mine": (pgettext("damage reports", "Mine"), Q(owner=self.user) & unclosed),
            "confirmed": (pgettext("damage reports", "Confirmed"), Q(verdict=Verdict.CONFIRMED)),
            "closed": (pgettext("damage reports", "Closed"), ~unclosed & ~Q(verdict=Verdict.DISMISSED)),
            "dismissed": (pgettext("damage reports", "Dismissed"), Q(verdict=Verdict.DISMISSED)),
            "old": (pgettext("damage reports", "Old"), Q(is_old=True)),
        }

    @property
    def view(self) -> str:
        return self.asked("show") if self.asked("show") in self.views() else "open"

    def narrowed(self) -> ReportQuerySet:
        reports = self.incident.reports.standing()
        if town := self.asked("town"):
            reports = reports.about(town)
        if tag := self.asked("tag"):
            reports = reports.filter(tags__contains=[tag])
        if words := self.asked("q"):
            reports = reports.filter(Q(post__text__icontains=words) | Q(place__icontains=words))
        return reports

    def tabs(self) -> list[tuple[str, str, int]]:
        views = self.views()
        counts = self.narrowed().aggregate(**{name: Count("pk", filter=rule) for name, (_label, rule) in views.items()})
        return [(name, label, counts[name]) for name, (label, _rule) in views.items()]

    def reports(self) -> ReportQuerySet:
        _label, rule = self.views()[self.view]
        return self.narrowed().filter(rule).order_by(*ORDERS.get(self.asked("order"), ORDERS["latest"]))
