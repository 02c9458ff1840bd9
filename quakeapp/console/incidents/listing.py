from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from quakeapp.assessment.listing import quakes_with_predictions
from quakeapp.console.access import for_operators
from quakeapp.incidents.models import Incident, Report, Visit
from quakeapp.quakes.models import Quake

PAGE = 30


@for_operators
def incidents(request: HttpRequest) -> HttpResponse:
    search = request.GET.get("q", "").replace("\0", "").strip()
    found = Incident.objects.standing().filter(main__place__icontains=search)
    if request.GET.get("reported"):
        found = found.filter(Exists(Report.objects.counting().filter(incident=OuterRef("pk"))))
    page = Paginator(found.select_related("main").order_by("-ends_at", "-pk"), PAGE).get_page(request.GET.get("page"))

    shown = list(page)
    mains = quakes_with_predictions().in_bulk([incident.main_id for incident in shown])
    quakes = Quake.objects.standing().filter(member__incident__in=shown).values_list("member__incident")
    reports = Report.objects.filter(incident__in=shown)
    read_until = Visit.objects.filter(user=request.user.pk, incident=OuterRef("incident")).values("read_until")
    counts = {
        "quakes": quakes,
        "reports": reports.counting().values_list("incident"),
        "trapped": reports.pinned().values_list("incident"),
        "unread": reports.counting().filter(filed_at__gt=Subquery(read_until)).values_list("incident"),
    }
    totals = {name: dict(rows.annotate(Count("pk"))) for name, rows in counts.items()}
    rows = [
        {
            "incident": incident,
            "main": mains.get(incident.main_id),
            **{name: total.get(incident.pk, 0) for name, total in totals.items()},
        }
        for incident in shown
    ]
    context = {"page": page, "rows": rows, "search": search, "now": timezone.now()}
    return render(request, "console/incidents/list.html", context)
