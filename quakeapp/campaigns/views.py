import shutil
from collections import Counter
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.forms import ItemFilter
from annotation.models import Campaign
from annotation.models.campaigns import DEFAULT_GUIDELINES
from modeling.errors import UserError
from quakeapp.accounts.models import audit
from quakeapp.campaigns import files, posts
from quakeapp.campaigns.forms import CampaignForm, SendForm, SourceForm
from quakeapp.posts.models import Coverage
from quakeapp.quakes.models import Quake

CONTENT_TYPES = {"csv": "text/csv; charset=utf-8", "jsonl": "application/jsonl"}
COMPLAINTS_SHOWN = 5

may_manage = permission_required("annotation.change_campaign", raise_exception=True)


@may_manage
def create(request: HttpRequest) -> HttpResponse:
    form = CampaignForm(request.POST or None, initial={"guidelines": DEFAULT_GUIDELINES.read_text("utf-8")})
    source = SourceForm(request.POST or None, request.FILES or None, initial=request.GET.dict())
    if all([form.is_valid(), source.is_valid()]):
        campaign = form.save()
        if _fill(request, campaign, source) or campaign.items.exists():
            return redirect(campaign)
        # The form comes back as it was filled in, and must be able to take the same name again.
        campaign.delete()
    return render(request, "campaigns/create.html", {"form": form, "source": source, "quakes": _quakes_with_posts()})


@may_manage
def add(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=pk)
    source = SourceForm(request.POST or None, request.FILES or None)
    if source.is_valid() and _fill(request, campaign, source):
        return redirect(campaign)
    return render(
        request, "campaigns/add.html", {"campaign": campaign, "source": source, "quakes": _quakes_with_posts()}
    )


@may_manage
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=pk)
    initial = {"guidelines": campaign.current_guidelines().text}
    form = CampaignForm(request.POST or None, instance=Campaign.objects.get(pk=pk), initial=initial)
    if form.is_valid():
        audit(request.user, "changed a campaign", campaign, ", ".join(form.changed_data))
        messages.success(request, _("Settings saved."))
        return redirect(form.save())
    return render(request, "campaigns/edit.html", {"campaign": campaign, "form": form})


@may_manage
def export(request: HttpRequest, pk: int, format: str) -> StreamingHttpResponse:
    """Takes the filters of the list of posts, and gives exactly the rows that it shows."""
    campaign = get_object_or_404(Campaign, pk=pk)
    lines = files.export_lines(ItemFilter(request.GET).apply(campaign.items.all()), format, "ids_only" in request.GET)
    disposition = content_disposition_header(True, f"{slugify(campaign.name) or 'corpus'}.{format}")
    audit(request.user, "exported the corpus", campaign, request.GET.urlencode())
    # Every piece is compressed and sent by itself, so single lines would be slow.
    pieces = iter(lambda: "".join(islice(lines, 1000)), "")
    return StreamingHttpResponse(pieces, CONTENT_TYPES[format], headers={"Content-Disposition": disposition})


@permission_required("annotation.send_for_labelling", raise_exception=True)
@require_POST
def send(request: HttpRequest) -> HttpResponse:
    form = SendForm(request.POST)
    if not form.is_valid():
        messages.error(request, _("That post has no text to label, or has been deleted."))
    elif posts.send_for_labelling(**form.cleaned_data):
        messages.success(request, _("The post is in the annotators' queue."))
    else:
        messages.info(request, _("That post has already been sent."))
    back = request.POST.get("next", "")
    return HttpResponseRedirect(back if url_has_allowed_host_and_scheme(back, {request.get_host()}) else "/")


def _fill(request: HttpRequest, campaign: Campaign, source: SourceForm) -> bool:
    """Add the posts and say how it went. Returns whether the whole source could be read."""
    counts: Counter[str] = Counter()
    is_read = True
    if source.cleaned_data["source"] == "file":
        is_read = _import_upload(request, campaign, source, counts)
    else:
        counts = posts.add_posts(campaign, source.posts(), source.event_name(), source.cleaned_data["limit"])
    if is_read or counts["added"]:
        audit(request.user, "added posts to a campaign", campaign, f"{counts['added']} posts")
        summary = _("Added %(added)d posts, updated %(updated)d, skipped %(skipped)d and rejected %(rejected)d.")
        messages.add_message(request, messages.WARNING if counts["rejected"] else messages.SUCCESS, summary % counts)
    return is_read


def _import_upload(request: HttpRequest, campaign: Campaign, source: SourceForm, counts: Counter[str]) -> bool:
    def complain(fault: str) -> None:
        if counts["rejected"] <= COMPLAINTS_SHOWN:
            messages.warning(request, fault)

    upload = source.cleaned_data["file"]
    with TemporaryDirectory() as folder:
        # Under its own name, from which some corpora take their event and language.
        path = Path(folder, upload.name)
        with path.open("wb") as file:
            shutil.copyfileobj(upload, file)
        try:
            files.import_file(path, counts, complain, campaign.name, source.event_name())
        except UserError as error:
            source.add_error("file", str(error))
            return False
    return True


def _quakes_with_posts() -> QuerySet[Quake]:
    """The largest quakes after which a source was listening."""
    listening = Coverage.objects.filter(start__lte=OuterRef("time") + settings.AFTERMATH, end__gte=OuterRef("time"))
    return Quake.objects.assessable().filter(Exists(listening)).order_by("-mag")[:100]
