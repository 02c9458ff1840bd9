from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from quakeapp.accounts.models import audit
from quakeapp.connectors.forms import UploadForm
from quakeapp.connectors.models import Feed, Keyword, Retention, Upload
from quakeapp.connectors.tasks import import_uploads


@admin.register(Feed)
class FeedAdmin(admin.ModelAdmin):
    list_display = ["name", "enabled", "state", "error"]
    list_editable = ["enabled"]
    ordering = ["name"]

    def get_fields(self, request: HttpRequest, obj: Feed | None = None) -> list[Any]:
        return ["enabled", "addresses", *(["monthly_cap"] if obj and obj.name == Feed.Name.X else [])]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Feed | None = None) -> bool:
        return False

    def state(self, feed: Feed) -> str:
        return str(feed.health.label)

    def save_model(self, request: HttpRequest, obj: Feed, form: ModelForm, change: bool) -> None:
        # Not the whole row: its reader is moving the cursor meanwhile.
        obj.save(update_fields=form.changed_data)


@admin.register(Keyword)
class KeywordAdmin(admin.ModelAdmin):
    list_display = ["word", "language"]
    list_filter = ["language"]
    search_fields = ["word"]


@admin.register(Retention)
class RetentionAdmin(admin.ModelAdmin):
    explanation = (
        "Days count from when a post was received or imported. Its text, author and location then go for good, "
        "from the labelled corpus too; votes and assessments stay. Save it empty to keep posts for ever."
    )
    fieldsets = [(None, {"fields": ["days"], "description": explanation})]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        context = {"title": "How long should posts be kept?", "show_save_and_add_another": False}
        return super().add_view(request, form_url, context)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return super().has_add_permission(request) and not Retention.objects.exists()

    def has_delete_permission(self, request: HttpRequest, obj: Retention | None = None) -> bool:
        return False


@admin.register(Upload)
class UploadAdmin(admin.ModelAdmin):
    """An upload is first shown as it would be read, and imported only when the admin agrees."""

    form = UploadForm
    change_form_template = "connectors/upload.html"
    list_display = ["name", "kind", "state", "outcome", "uploaded_by", "uploaded_at"]

    def get_fieldsets(self, request: HttpRequest, obj: Upload | None = None) -> list[Any]:
        if obj and obj.state != Upload.State.PREVIEW:
            return [(None, {"fields": ["kind", "uploaded_by", "uploaded_at"]})]
        return [
            (None, {"fields": ["kind", *([] if obj else ["file", "coverage"]), "source", "lang", "quake"]}),
            (
                "Where the file leaves room for doubt",
                {"fields": ["timezone", "dates", "encoding", "swap_coordinates", "ignore_ids"]},
            ),
        ]

    def has_change_permission(self, request: HttpRequest, obj: Upload | None = None) -> bool:
        return super().has_change_permission(request, obj) and (not obj or obj.state == Upload.State.PREVIEW)

    def has_delete_permission(self, request: HttpRequest, obj: Upload | None = None) -> bool:
        return super().has_delete_permission(request, obj) and (not obj or obj.state != Upload.State.QUEUED)

    def outcome(self, upload: Upload) -> str:
        if not upload.report:
            return ""
        return upload.report["error"] or "{added:,} added, {rejected:,} rejected".format(**upload.report["counts"])

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        from quakeapp.connectors.uploading import preview

        if upload := kwargs["obj"]:
            context |= preview(upload) if upload.state == Upload.State.PREVIEW else {"report": upload.report}
        title = f"{upload.get_state_display()}: {upload}" if upload else "Upload a file"
        return super().render_change_form(request, context | {"title": title, "subtitle": None}, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Upload, form: ModelForm, change: bool) -> None:
        obj.uploaded_by_id = obj.uploaded_by_id or request.user.pk
        if change and "_import" in request.POST:
            obj.state = Upload.State.QUEUED
            audit(request.user, f"imported {obj.kind}", obj)
            transaction.on_commit(import_uploads.delay, robust=True)
        obj.save()

    def response_add(self, request: HttpRequest, obj: Upload, post_url_continue: str | None = None) -> HttpResponse:
        return self.response_change(request, obj)

    def response_change(self, request: HttpRequest, obj: Upload) -> HttpResponse:
        return redirect("admin:connectors_upload_change", obj.pk)

    def delete_model(self, request: HttpRequest, obj: Upload) -> None:
        obj.discard_files()
        obj.delete()

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Upload]) -> None:
        for upload in queryset:
            self.delete_model(request, upload)
