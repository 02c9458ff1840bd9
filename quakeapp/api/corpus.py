"""The labelled corpus, in and out, as `import corpus` and `export corpus` have it."""

import shutil
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Campaign, Item
from annotation.records import MAX_NAME
from modeling.errors import UserError
from quakeapp.accounts.models import Scope, audit
from quakeapp.api.access import caller
from quakeapp.api.base import Strict, View
from quakeapp.api.errors import MOST_FAULTS, TooLarge
from quakeapp.api.formats import CSV, MB, JSONLines, download

LARGEST_FILE = 100 * MB


class ExportQuery(serializers.Serializer):
    campaign = serializers.CharField(required=False, help_text="Only the campaign of this name.")
    ids_only = serializers.BooleanField(default=False, help_text="Only ids and final labels, for publishing.")


class Export(View):
    """With its votes, rulings and final labels. Importing the result loses nothing."""

    summary = "Export the corpus"
    scope = Scope.EXPORT_CORPUS
    query = ExportQuery
    renderer_classes = [CSV, JSONLines]

    @extend_schema(responses={200: {"type": "string"}})
    def get(self, request: Request) -> StreamingHttpResponse:
        from quakeapp.campaigns.files import export_lines

        items = Item.objects.all()
        if name := self.parameters.get("campaign"):
            if not Campaign.objects.filter(name=name).exists():
                raise ValidationError({"campaign": "No campaign has this name."})
            items = items.filter(campaign__name=name)
        audit(caller(request), "exported corpus", name or "All campaigns", "By the API")
        kind = request.accepted_renderer
        return download("corpus", export_lines(items, kind.format, self.parameters["ids_only"]), kind)


class UploadSerializer(Strict):
    file = serializers.FileField(
        max_length=120, help_text="A table with `text`, and optionally `id`, `event`, `label`."
    )
    campaign = serializers.CharField(max_length=MAX_NAME, default="", help_text="Created if need be.")
    event = serializers.CharField(max_length=MAX_NAME, default="", help_text="The disaster of the rows that name none.")


class ImportedSerializer(serializers.Serializer):
    read = serializers.IntegerField()
    added = serializers.IntegerField()
    updated = serializers.IntegerField()
    skipped = serializers.IntegerField()
    rejected = serializers.IntegerField()
    rejections = serializers.ListField(child=serializers.CharField(), help_text="The first lines and their faults.")


class Import(View):
    """Labelled posts, or posts to label. The format is recognised from the content, and good rows are kept."""

    summary = "Import a corpus"
    scope = Scope.IMPORT_CORPUS
    serializer_class = UploadSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(responses=ImportedSerializer)
    def post(self, request: Request) -> Response:
        from quakeapp.campaigns.files import OUTCOMES, import_file

        if int(request.headers.get("Content-Length") or 0) > LARGEST_FILE:
            raise TooLarge(f"The file is larger than the limit of {LARGEST_FILE // MB} MB.")
        body = self.body()
        counts: Counter[str] = Counter()
        rejections: list[str] = []

        def complain(fault: str) -> None:
            if len(rejections) < MOST_FAULTS:
                rejections.append(fault)

        with TemporaryDirectory() as folder:
            # Under its own name, from which some corpora take their event and language.
            path = Path(folder, body["file"].name)
            with path.open("wb") as file:
                shutil.copyfileobj(body["file"], file)
            try:
                import_file(path, counts, complain, body["campaign"], body["event"])
            except UserError as error:
                raise ValidationError({"file": f"{error} Rows added before that: {counts['added']}."}) from None
            finally:
                audit(caller(request), "imported corpus", path.name, f"By the API. Rows added: {counts['added']}")
        return Response({"read": counts.total(), **{name: counts[name] for name in OUTCOMES}, "rejections": rejections})
