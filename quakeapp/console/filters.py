"""The live map's filters. The map and its exports read the same form, so they always hold the same quakes."""

from datetime import UTC, datetime, time, timedelta
from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from quakeapp.assessment.listing import quakes_with_predictions
from quakeapp.assessment.models import Basis
from quakeapp.assessment.scale import numeral
from quakeapp.console.models import HomeArea
from quakeapp.console.regions import REGIONS, Region
from quakeapp.places.boxes import Box
from quakeapp.quakes.models import Alias, QuakeQuerySet

PERIODS = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(days=7), "month": timedelta(days=30)}
ANY = ("", _("Any"))
DATE_INPUT = forms.DateInput({"type": "date"})


class BoxField(forms.CharField):
    def to_python(self, value: Any) -> Any:
        try:
            return Box.parse(value) if value else None
        except ValueError:
            raise forms.ValidationError(_("A box is four numbers: west, south, east, north.")) from None


class FilterForm(forms.Form):
    """A form that is filled from the address, and in which every field may be left out."""

    def __init__(self, data: Any) -> None:
        super().__init__(data, label_suffix="")
        for field in self.fields.values():
            field.required = False

    @property
    def refusal(self) -> str:
        return " ".join(f"{self[name].label}: {errors[0]}" for name, errors in self.errors.items())


class QuakeFilterForm(FilterForm):
    q = forms.CharField(
        max_length=100,
        widget=forms.SearchInput({"placeholder": _("Search by place or id"), "aria-label": _("Search by place or id")}),
    )
    period = forms.ChoiceField(
        label=_("Period"),
        choices={
            "hour": _("Last hour"),
            "day": _("24 hours"),
            "week": _("7 days"),
            "month": _("30 days"),
            "all": _("All time"),
            "dates": _("Dates…"),
        },
    )
    start = forms.DateField(label=_("From (UTC)"), widget=DATE_INPUT)
    end = forms.DateField(label=_("To (UTC)"), widget=DATE_INPUT)
    minmagnitude = forms.FloatField(
        label=_("Magnitude"), widget=forms.Select(choices=[ANY, *((m, f"M {m}+") for m in range(3, 8))])
    )
    minintensity = forms.IntegerField(
        label=_("Intensity"),
        widget=forms.Select(choices=[ANY, *((i, f"{numeral(i)}+") for i in range(3, 9))]),
    )
    region = forms.ChoiceField(label=_("Region"))
    with_posts = forms.BooleanField(label=_("Only with posts"))
    box = BoxField()
    # The page applies these two itself.
    in_view = forms.BooleanField(label=_("Only those in view"))
    order = forms.ChoiceField(
        label=_("Order"),
        choices={
            "attention": _("Needs attention"),
            "time": _("Newest"),
            "mag": _("Largest"),
            "disagreement": _("Furthest from USGS"),
        },
    )

    def __init__(self, request: HttpRequest, **defaults: str) -> None:
        super().__init__(defaults | request.GET.dict())
        home = HomeArea.objects.filter(pk=request.user.pk).first()
        self.regions = ({"home": Region(_("My home area"), home.box)} if home else {}) | REGIONS
        self.fields["region"].choices = [(key, key) for key in self.regions]  # type: ignore[attr-defined]

    @property
    def since(self) -> datetime | None:
        if length := PERIODS.get(self.cleaned_data["period"]):
            return timezone.now() - length
        return self.cleaned_data["start"] and datetime.combine(self.cleaned_data["start"], time.min, UTC)

    def quakes(self) -> QuakeQuerySet:
        wanted = self.cleaned_data
        conditions = []
        if since := self.since:
            conditions.append(Q(time__gte=since))
        if wanted["end"]:
            conditions.append(Q(time__lte=datetime.combine(wanted["end"], time.max, UTC)))
        if wanted["minmagnitude"] is not None:
            conditions.append(Q(mag__gte=wanted["minmagnitude"]))
        if wanted["minintensity"]:
            least = wanted["minintensity"] - 0.5
            conditions.append(Q(cdi_predicted__gte=least) | Q(cdi_usgs__gte=least) | Q(mmi_usgs__gte=least))
        if wanted["with_posts"]:
            conditions.append(Q(basis=Basis.POSTS))
        if wanted["region"]:
            conditions.append(self.regions[wanted["region"]].box.holds())
        if wanted["box"]:
            conditions.append(wanted["box"].holds())
        if wanted["q"]:
            by_id = Alias.objects.filter(code__in=[wanted["q"], wanted["q"].lower()]).values_list("quake", flat=True)
            conditions.append(Q(place__unaccent__icontains=wanted["q"]) | Q(pk__in=list(by_id)))
        return quakes_with_predictions().filter(*conditions)
