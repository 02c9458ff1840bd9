"""What adjudicators see. They vote too, so an item's votes stay hidden while it is still collecting them.

A campaign's list of annotators does not bind these pages: an adjudicator is often left off it on purpose.
"""

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.consensus import rule
from annotation.forms import ItemFilter, RulingForm
from annotation.models import Annotator, Campaign, Item, Label, Ruling
from annotation.progress import progress_of

PAGE = 50

may_adjudicate = permission_required("annotation.adjudicate", raise_exception=True)


@may_adjudicate
def quality(request: HttpRequest, pk: int) -> HttpResponse:
    from annotation.quality import report  # statsmodels takes a second to import.

    campaign = get_object_or_404(Campaign, pk=pk)
    progress = progress_of([campaign])[pk]
    context = {"campaign": campaign, "progress": progress, "labels": Label}
    return render(
        request, "annotation/quality.html", context | report(campaign, progress.votes_missing, timezone.now())
    )


@may_adjudicate
def items(request: HttpRequest, pk: int) -> HttpResponse:
    """Paged by id and never counted, so that any page of any campaign is as quick as the first."""
    campaign, form = get_object_or_404(Campaign, pk=pk), ItemFilter(request.GET)
    found = form.apply(campaign.items.filter(pk__gt=_after(request))).order_by("pk")
    page = list(found.prefetch_related("votes__annotator")[: PAGE + 1])
    after = page[PAGE - 1].pk if len(page) > PAGE else None
    context = {"campaign": campaign, "form": form, "items": page[:PAGE], "after": after}
    return render(request, "annotation/items.html", context)


@may_adjudicate
def disputes(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=pk)
    waiting = campaign.items.filter(state=Item.State.DISPUTED)
    if following := waiting.filter(pk__gt=_after(request)).first() or waiting.first():
        return redirect(following)
    return render(request, "annotation/no_disputes.html", {"campaign": campaign})


@may_adjudicate
def item(request: HttpRequest, pk: int, item_pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=pk)
    item = get_object_or_404(campaign.items, pk=item_pk)
    ruling = Ruling.objects.filter(item=item).select_related("adjudicator").first()
    initial = {"note": ruling.note if ruling else "", "is_gold": item.is_gold, "replaces": ruling is not None}
    form = RulingForm(request.POST or None, initial=initial)
    if form.is_valid():
        return _save_ruling(request, item, form)
    context = {
        "campaign": campaign,
        "item": item,
        "votes": item.votes.select_related("annotator").order_by("pk") if item.state != Item.State.OPEN else [],
        "flags": item.flags.select_related("annotator").order_by("pk"),
        "ruling": ruling,
        "form": form,
        "labels": Label,
        "guidelines": campaign.current_guidelines(),
        "waiting": campaign.items.filter(state=Item.State.DISPUTED).count(),
    }
    return render(request, "annotation/item.html", context)


@transaction.atomic
def _save_ruling(request: HttpRequest, item: Item, form: RulingForm) -> HttpResponse:
    Campaign.objects.lock(item.campaign_id)
    item.refresh_from_db()
    if item.state in (Item.State.COPY, Item.State.ERASED):
        messages.warning(request, _("A copy or a deleted post takes no ruling."))
        return redirect(item)
    if not form.cleaned_data.pop("replaces") and Ruling.objects.filter(item=item).exists():
        messages.warning(request, _("This post has just been ruled on. Rule again to replace that ruling."))
        return redirect(item)
    rule(item, Annotator.objects.for_user(request.user), **form.cleaned_data)
    messages.success(request, _("Ruling saved."))
    if item.state != Item.State.DISPUTED:
        return redirect(item)
    return redirect(reverse("annotation:disputes", args=[item.campaign_id], query={"after": item.pk}))


def _after(request: HttpRequest) -> int:
    after = request.GET.get("after", "")
    return int(after) if after.isdecimal() and len(after) < 19 else 0
