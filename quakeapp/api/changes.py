"""The change feed: the change log, with each row that it names as that row is now."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from quakeapp.api import resources
from quakeapp.api.base import View
from quakeapp.assessment.models import Detection
from quakeapp.changes.models import Change, Kind
from quakeapp.incidents.models import Member

MOST_BATCHES = 100


class Copied(NamedTuple):
    kinds: list[Kind]
    existing: Callable[[], QuerySet[Any]]
    serializer: Any


TYPES = {
    "quake": Copied([Kind.QUAKES, Kind.OBSERVED, Kind.ASSESSED], resources.quakes, resources.QuakeSerializer),
    "incident": Copied([Kind.INCIDENTS], resources.incidents, resources.IncidentSerializer),
    "report": Copied([Kind.REPORTS], resources.reports, resources.ReportSerializer),
    "detection": Copied([Kind.DETECTED], resources.detections, resources.DetectionSerializer),
    "post": Copied([Kind.POSTS, Kind.SCORED, Kind.ERASED], resources.posts, resources.PostSerializer),
}
TYPE_OF = {str(kind): name for name, copied in TYPES.items() for kind in copied.kinds}


class Place(NamedTuple):
    """In the log: a batch, and how many of its ids have been read."""

    position: int
    offset: int

    def __str__(self) -> str:
        return f"{self.position}-{self.offset}"


def read_log(start: Place, end: int, kinds: Collection[str], limit: int) -> tuple[dict[str, set[int]], Place]:
    """Up to `limit` ids, by type, from the batches before position `end`; and the place to go on from."""
    keys: dict[str, set[int]] = defaultdict(set)
    log = Change.objects.filter(position__gte=start.position, position__lt=end, kind__in=kinds).order_by("position")
    batches: list[Any] = list(log.values_list("position", "kind", "ids")[:MOST_BATCHES])
    for position, kind, ids in batches:
        offset = start.offset if position == start.position else 0
        taken = ids[offset : offset + limit]
        keys[TYPE_OF[kind]].update(taken)
        limit -= len(taken)
        if offset + len(taken) < len(ids):
            return keys, Place(position, offset + len(taken))
    return keys, Place(batches[-1][0] + 1 if len(batches) == MOST_BATCHES else end, 0)


class ChangeQuery(serializers.Serializer):
    cursor = serializers.RegexField(
        r"^(now|[0-9]{1,15}-[0-9]{1,9})$",
        default="0-0",
        help_text="From the last answer. Leave it out to begin with everything, or give `now` to skip the past.",
    )
    limit = serializers.IntegerField(min_value=1, max_value=20_000, default=1000, help_text="Roughly, in one answer.")
    posts = serializers.BooleanField(default=False, help_text="Include posts, of which there are very many.")


@extend_schema_field(
    PolymorphicProxySerializer("Copied", [copied.serializer for copied in TYPES.values()], None, many=False)
)
class CopiedField(serializers.DictField):
    pass


class ChangeSerializer(serializers.Serializer):
    type = serializers.ChoiceField(list(TYPES))
    key = serializers.IntegerField(help_text="Unique within the type, and never changes.")
    deleted = serializers.BooleanField()
    data = CopiedField(required=False, help_text="As its own address gives it now. Absent if deleted.")  # type: ignore[assignment]


class ChangesSerializer(serializers.Serializer):
    cursor = serializers.CharField(help_text="Keep it together with the changes, and send it next time.")
    more = serializers.BooleanField(help_text="Ask again at once.")
    changes = ChangeSerializer(many=True)


class Changes(View):
    """Store each change's `data` under its type and key, or drop it if `deleted`, and you have an exact copy.

    Nothing is missed, however writes overlap. A change may repeat what you have, or delete what you never had.
    """

    summary = "Follow changes"
    serializer_class = ChangesSerializer
    query = ChangeQuery

    def get(self, request: Request) -> Response:
        end, cursor = Change.objects.last_position() + 1, self.parameters["cursor"]
        start = Place(end, 0) if cursor == "now" else Place(*map(int, cursor.split("-")))
        if start.position > end:
            raise ValidationError({"cursor": "It is ahead of this site's log. Copy everything anew, without one."})
        kinds = [kind for kind, name in TYPE_OF.items() if name != "post" or self.parameters["posts"]]
        keys, reached = read_log(start, end, kinds, self.parameters["limit"])
        # These show their quakes' ids, which a revision may have changed.
        keys["incident"].update(Member.objects.filter(quake__any=keys["quake"]).values_list("incident", flat=True))
        keys["detection"].update(Detection.objects.filter(quake__any=keys["quake"]).values_list("pk", flat=True))
        changes = [change for name in TYPES if keys[name] for change in self.describe(name, keys[name])]
        return Response({"cursor": str(reached), "more": reached.position < end, "changes": changes})

    def describe(self, name: str, keys: set[int]) -> Iterator[dict[str, Any]]:
        serializer = TYPES[name].serializer(context=self.get_serializer_context())
        rows = {row["pk"]: row for row in serializer.select(TYPES[name].existing().filter(pk__any=keys))}
        for key in sorted(keys):
            data = {"data": serializer.to_representation(rows[key])} if key in rows else {}
            yield {"type": name, "key": key, "deleted": key not in rows, **data}
