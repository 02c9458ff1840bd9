from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

import orjson
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from rest_framework import parsers, renderers
from rest_framework.exceptions import ParseError

from quakeapp.api.errors import TooLarge

MB = 2**20
LARGEST_BODY = 10 * MB


class JSONParser(parsers.BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read(LARGEST_BODY + 1)
        if len(body) > LARGEST_BODY:
            raise TooLarge(f"The body is larger than the limit of {LARGEST_BODY // MB} MB.")
        try:
            return orjson.loads(body)
        except orjson.JSONDecodeError as error:
            raise ParseError(f"The body is not JSON: {error}.") from None


class JSONRenderer(renderers.BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        return orjson.dumps(data, default=str, option=orjson.OPT_UTC_Z)


class GeoJSONRenderer(JSONRenderer):
    media_type = "application/geo+json"
    format = "geojson"


# These only take part in choosing a format: their views write the answer themselves.


class CSV(renderers.BaseRenderer):
    media_type = "text/csv"
    format = "csv"


class JSONLines(renderers.BaseRenderer):
    media_type = "application/jsonl"
    format = "jsonl"


class Atom(renderers.BaseRenderer):
    media_type = "application/atom+xml"
    format = "atom"


class XML(renderers.BaseRenderer):
    """What many readers of feeds ask for."""

    media_type = "application/xml"
    format = "xml"


class CAP(renderers.BaseRenderer):
    media_type = "application/cap+xml"
    format = "cap"


def download(name: str, lines: Iterator[str], kind: renderers.BaseRenderer) -> StreamingHttpResponse:
    # Every piece is compressed and sent by itself, so single lines would be slow.
    pieces = iter(lambda: "".join(islice(lines, 1000)), "")
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{kind.format}")}
    return StreamingHttpResponse(pieces, f"{kind.media_type}; charset=utf-8", headers=headers)
