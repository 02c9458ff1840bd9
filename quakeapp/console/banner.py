"""What keeps every console page current: its pulse, and the banner of things that need attention."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from quakeapp.assessment.listing import assessed_quakes
from quakeapp.assessment.models import Assessment, Detection
from quakeapp.changes.models import Change, Mode
from quakeapp.console.access import for_operators
from quakeapp.console.models import Acknowledgement, HomeArea
from quakeapp.quakes.models import Quake

# A live revision of a quake older than this is no longer news.
NEWS_FOR = timedelta(hours=6)
# A strong quake just outside the home area shakes it too.
HOME_MARGIN_KM = 100
UNCONFIRMED_FOR = timedelta(minutes=30)


def announcements(user: User) -> list[Quake]:
    """Strong quakes that nobody has acknowledged: in the user's home area, or anywhere if they have none."""
    strong = Assessment.objects.alarming().filter(as_of__lte=F("quake__time") + NEWS_FOR, quake__acknowledgement=None)
    ids = list(strong.values_list("quake", flat=True).distinct())
    if not ids:
        return []
    quakes = assessed_quakes().filter(pk__any=ids).order_by("-time")
    if home := HomeArea.objects.filter(user=user).first():
        quakes = quakes.filter(home.box.widened(HOME_MARGIN_KM).holds())
    return list(quakes)


def unconfirmed_events() -> QuerySet[Detection]:
    """Bursts of eyewitness posts that the catalogue may yet explain."""
    unconfirmed = Detection.objects.unconfirmed().order_by("-pk")
    is_replay = Detection.objects.order_by("pk").values_list("mode", flat=True).last() == Mode.REPLAY
    now = (is_replay and Change.objects.replay_clock()) or timezone.now()
    return unconfirmed.filter(detected_at__range=(now - UNCONFIRMED_FOR, now))


@never_cache
def pulse(request: HttpRequest) -> HttpResponse:
    """Asked about once a second by every open page, so it tells only whether there is any news."""
    return JsonResponse({"position": Change.objects.last_position()})


@for_operators
@never_cache
def banner(request: HttpRequest) -> HttpResponse:
    return render(request, "console/banner.html")


@for_operators
@require_POST
def acknowledge(request: HttpRequest, pk: int) -> HttpResponse:
    Acknowledgement.objects.get_or_create(quake=get_object_or_404(Quake, pk=pk), defaults={"user_id": request.user.pk})
    return redirect("console:banner")
