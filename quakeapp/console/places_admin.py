"""Where admins add the places that GeoNames lacks, one by one or from a file."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from modeling.errors import UserError
from quakeapp.accounts.models import audit
from quakeapp.places.models import LocalPlace

LARGEST_MB = 5


class ImportForm(forms.Form):
    file = forms.FileField(help_text=f"CSV, Excel or JSON, up to {LARGEST_MB} MB.")

    def clean_file(self) -> UploadedFile:
        if self.cleaned_data["file"].size > LARGEST_MB * 2**20:
            raise forms.ValidationError(f"The file is larger than the limit of {LARGEST_MB} MB.")
        return self.cleaned_data["file"]

    def save(self) -> list[LocalPlace]:
        from quakeapp.connectors.local_places import import_places  # Its readers are slow to import.

        with TemporaryDirectory() as folder:
            # The name shows in messages.
            copy = Path(folder, "The file")
            copy.write_bytes(self.cleaned_data["file"].read())
            return import_places(copy)


class LocalPlaceAdmin(admin.ModelAdmin):
    list_display = ["name", "aliases", "lat", "lon", "population"]
    search_fields = ["name", "aliases"]
    ordering = ["name"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.import_view)
        return [path("import/", view, name="places_localplace_import"), *super().get_urls()]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not (self.has_add_permission(request) and self.has_change_permission(request)):
            raise PermissionDenied
        form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
        if form.is_valid():
            try:
                places = form.save()
            except UserError as error:
                form.add_error("file", f"{error} Nothing was imported.")
            else:
                audit(request.user, "imported local places", f"{len(places):,} places")
                self.message_user(request, f"Places imported: {len(places):,}.")
                return redirect("admin:places_localplace_changelist")
        context = {**self.admin_site.each_context(request), "title": "Import local places", "form": form}
        return TemplateResponse(request, "admin/places/localplace/import.html", context)
