"""What annotators see. Nothing here may carry another person's vote, an item's label or the classifier's guess."""

import json
from dataclasses import asdict
from typing import Any

from django.contrib.auth.decorators import permission_required
from django.core.exceptions import BadRequest, PermissionDenied
from django.db import transaction
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from annotation import answers, queue
from annotation.forms import AnswerForm
from annotation.models import Campaign, Label, Seat, Vote
from annotation.progress import progress_of, why_empty
from annotation.records import MAX_NOTE

MAX_ANSWERS = 50

may_vote = permission_required("annotation.vote", raise_exception=True)


@may_vote
def home(request: HttpRequest) -> HttpResponse:
    open_to_me = set(Campaign.objects.open_to(request.user).filter(is_archived=False))
    everything = Campaign.objects.order_by("is_archived", "-created_at")
    campaigns = [each for each in everything if each in open_to_me or request.user.has_perm("annotation.adjudicate")]
    progress = progress_of(campaigns)
    votes = Vote.objects.filter(annotator__user=request.user.pk)
    mine = dict(votes.values_list("item__campaign").annotate(n=Count("*")))
    rows = [(campaign, progress[campaign.pk], mine.get(campaign.pk, 0)) for campaign in campaigns]
    return render(request, "annotation/home.html", {"rows": rows, "open_to_me": open_to_me})


@may_vote
@never_cache
@ensure_csrf_cookie
def label(request: HttpRequest, pk: int) -> HttpResponse:
    with transaction.atomic():
        seat = _take_seat(request, pk)
        hand = _hand(seat)
        guidelines = seat.campaign.current_guidelines()
    recent = [
        {"action": vote.label, "post": {name: getattr(vote.item, name) for name in queue.Post.__annotations__}}
        for vote in answers.recent_votes(seat).prefetch_related("item")
    ]
    start = {
        "user": request.user.pk,
        "guidelines_version": guidelines.version,
        "recent": recent,
        "limits": {"recent": answers.RECENT, "answers": MAX_ANSWERS},
        "progress": _progress(seat.campaign, request),
        "hand": hand,
    }
    context = {"campaign": seat.campaign, "guidelines": guidelines, "labels": Label, "max_note": MAX_NOTE}
    return render(request, "annotation/label.html", context | {"start": start})


@may_vote
@require_POST
def answer(request: HttpRequest, pk: int) -> HttpResponse:
    """Save the answers, in order, and reply with those refused and the posts to label next."""
    given = _parse_answers(request)
    with transaction.atomic():
        seat = _take_seat(request, pk)
        refused = answers.record(seat, given)
        hand = _hand(seat)
    return JsonResponse({"refused": refused, **hand})


@may_vote
@require_POST
@transaction.atomic
def unskip(request: HttpRequest, pk: int) -> HttpResponse:
    answers.offer_skipped_again(_take_seat(request, pk))
    return redirect("annotation:label", pk)


@may_vote
@never_cache
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    """Apart from the answers, because counting a large campaign takes longer than saving a vote."""
    campaign = get_object_or_404(Campaign.objects.open_to(request.user), pk=pk)
    return JsonResponse(_progress(campaign, request) | {"guidelines_version": campaign.current_guidelines().version})


def _take_seat(request: HttpRequest, pk: int) -> Seat:
    """Also takes the campaign's lock."""
    if seat := queue.take_seat(request.user, pk):
        return seat
    raise Http404


def _hand(seat: Seat) -> dict[str, Any]:
    posts = [] if seat.campaign.is_archived else queue.deal(seat)
    return {"posts": posts, "empty": None if posts else asdict(why_empty(seat))}


def _progress(campaign: Campaign, request: HttpRequest) -> dict[str, int]:
    mine = Vote.objects.filter(annotator__user=request.user.pk, item__campaign=campaign).count()
    overall = progress_of([campaign])[campaign.pk]
    return {"mine": mine, "missing": overall.votes_missing, "wanted": overall.posts * campaign.votes_per_item}


def _parse_answers(request: HttpRequest) -> list[answers.Answer]:
    try:
        body = json.loads(request.body)
        user, given = body["user"], body["answers"]
        forms = [AnswerForm(dict(fields)) for fields in given[: MAX_ANSWERS + 1]]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadRequest("Expected a JSON object with a user and a list of answers.") from None
    if user != request.user.pk:
        # Someone else has signed in since the page was opened, and these are not their answers.
        raise PermissionDenied
    if len(forms) > MAX_ANSWERS or not all(form.is_valid() for form in forms):
        raise BadRequest(f"Expected at most {MAX_ANSWERS} valid answers.")
    return [answers.Answer(**form.cleaned_data) for form in forms]
