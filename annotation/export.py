"""The corpus as a stream of rows, with all that importing it again needs."""

from collections.abc import Iterator
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Case, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.functions import JSONObject

from annotation.models import Flag, Item, Ruling, Vote

CHUNK = 2000


def _answers(model: Any, **fields: str) -> QuerySet[Any]:
    return model.objects.filter(item=OuterRef("pk")).order_by("pk").values(json=JSONObject(**fields))


def _same(*names: str) -> dict[str, str]:
    return {name: name for name in names}


EVERYTHING: dict[str, Any] = {
    "id": "source_id",
    **_same("text", "event", "label"),
    "votes": ArraySubquery(
        _answers(Vote, annotator="annotator__name", **_same("label", "guidelines_version", "seconds", "cast_at"))
    ),
    "ruling": Subquery(_answers(Ruling, adjudicator="adjudicator__name", **_same("label", "note", "made_at"))),
    "flags": ArraySubquery(_answers(Flag, annotator="annotator__name", note="note")),
    **_same("state", "imported_label", "origin", "lang"),
    "gold": "is_gold",
    "split": Case(When(is_evaluation=True, then=Value("evaluation")), default=Value("training")),
    "campaign": "campaign__name",
    "votes_per_item": "campaign__votes_per_item",
}
# Networks let researchers publish ids, but not the posts.
PUBLISHABLE = {"id": "source_id", "label": "label"}


def corpus_table(items: QuerySet[Item], ids_only: bool) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
    items = items.exclude(state=Item.State.ERASED)
    if ids_only:
        items = items.exclude(label="").exclude(source_id="")
    columns = PUBLISHABLE if ids_only else EVERYTHING
    return list(columns), items.order_by("pk").values_list(*columns.values()).iterator(CHUNK)
