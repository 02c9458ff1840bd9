from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from quakeapp.accounts.administration.lists import LongListAdmin
from quakeapp.changes.models import Mode
from quakeapp.quakes.models import Alias, Observation, Quake, Revision
from quakeapp.quakes.records import QuakeRecord
from quakeapp.quakes.store import INTENSITY, LISTING, ORIGIN, store_quakes


class QuakeForm(forms.ModelForm):
    lat = forms.FloatField(label="Latitude", min_value=-90, max_value=90, help_text="Or click on the map.")
    lon = forms.FloatField(label="Longitude", min_value=-180, max_value=180)
    depth = forms.FloatField(min_value=-10, max_value=800, required=False, help_text="In kilometres.")
    mag = forms.FloatField(label="Magnitude", min_value=-3, max_value=10, required=False)

    def clean_code(self) -> str:
        if Alias.objects.filter(code=self.cleaned_data["code"]).exists():
            raise forms.ValidationError("A quake with this id is stored already.")
        return self.cleaned_data["code"]

    def clean_time(self) -> datetime:
        if self.instance.pk and abs(self.cleaned_data["time"] - self.instance.time) > timedelta(hours=1):
            raise forms.ValidationError("Over an hour away is another event: withdraw this quake, and add that one.")
        return self.cleaned_data["time"]


class HistoryInline(admin.TabularInline):
    classes = ["collapse"]
    ordering = ["known_at"]
    can_delete = False
    max_num = 0

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class RevisionInline(HistoryInline):
    model = Revision
    fields = ["known_at", *ORIGIN]


class ObservationInline(HistoryInline):
    model = Observation
    fields = ["known_at", *INTENSITY]


class MagnitudeFilter(admin.SimpleListFilter):
    title = parameter_name = "magnitude"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(least, f"{least} and over") for least in "34567"]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Quake]) -> QuerySet[Quake]:
        least = self.value()
        return queryset.filter(mag__gte=least) if least and least in dict(self.lookup_choices) else queryset


@admin.register(Quake)
class QuakeAdmin(LongListAdmin):
    form = QuakeForm
    list_display = ["code", "time", "mag", "place", "cdi", "mmi", "status"]
    list_filter = ["time", MagnitudeFilter, ("cdi", admin.EmptyFieldListFilter)]
    search_fields = ["place"]
    search_help_text = "A place, or any of the quake's catalogue ids."
    ordering = ["-time"]
    fieldsets = [
        (None, {"fields": ["code", "time", ("lat", "lon"), "depth", ("mag", "mag_type"), "place"]}),
        (
            "In the catalogue",
            {
                "description": "To withdraw a quake, set its status to “deleted”. What was issued about it stays.",
                "fields": ["status", "kind", tuple(INTENSITY)],
            },
        ),
    ]

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        if term := search_term.strip():
            named = Alias.objects.filter(code=term).values("quake")
            queryset = queryset.filter(Q(place__icontains=term) | Q(pk__in=named))
        return queryset, False

    def get_inlines(self, request: HttpRequest, obj: Quake | None) -> list[Any]:
        return [RevisionInline, ObservationInline] if obj else []

    def get_readonly_fields(self, request: HttpRequest, obj: Quake | None = None) -> list[str]:
        # Models learn from USGS's values and are scored against them, so nobody types those in.
        return ["code", *INTENSITY] if obj else INTENSITY

    def has_change_permission(self, request: HttpRequest, obj: Quake | None = None) -> bool:
        return super().has_change_permission(request, obj) and not (obj and obj.merged_into_id)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, quake: Quake, form: QuakeForm, change: bool) -> None:
        """As a catalogue's record would be, so that it leaves a revision and is assessed. No edit raises an alert."""
        if not form.has_changed():
            return
        if "time" not in form.changed_data:
            quake.time = form.initial["time"]  # The form drops fractions of a second.
        now = timezone.now()
        record = QuakeRecord(id=quake.code, updated=now, **{name: getattr(quake, name) for name in ORIGIN + LISTING})
        store_quakes([record], Mode.BACKFILL, now)
        quake.pk = Alias.objects.get(code=quake.code).quake_id
