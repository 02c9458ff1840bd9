"""Takes quakes from the queue, a batch at a time, and stores what the models find."""

import logging
from collections.abc import Sequence
from datetime import datetime

import pandas as pd
from django.db import OperationalError, transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from quakeapp.assessment.backlog import note_delay
from quakeapp.assessment.frames import frame_of, quake_frame, save_frame
from quakeapp.assessment.models import Assessment, Features, PendingQuake
from quakeapp.assessment.predicting import IntensityModels, predict
from quakeapp.assessment.queueing import BY_URGENCY
from quakeapp.assessment.urgency import next_batch
from quakeapp.changes.models import Change, Kind, Mode
from quakeapp.quakes.models import Quake, Revision

logger = logging.getLogger(__name__)

DECIMALS = {
    **dict.fromkeys(["cdi", "cdi_low", "cdi_high", "cdi_seismic", "mmi", "cdi_from_posts"], 2),
    **dict.fromkeys(["p_felt", "p_strong"], 3),
}
# An assessment is issued only if one of these differs from the last.
FINDINGS = {"basis": str, **dict.fromkeys(["revision", "model", "paper_model", "posts", *DECIMALS], float)}


@transaction.atomic
def assess_next(wanted: QuerySet[PendingQuake] | None = None) -> int:
    """Do the most urgent quakes that no other worker has, and return how many they were.

    With `wanted`, someone is waiting for those quakes, so none is put off.
    """
    waiting = PendingQuake.objects.all() if wanted is None else wanted
    free = waiting.filter(error="").select_for_update(skip_locked=True, of=["self"])
    for mode in BY_URGENCY:
        if (batch := next_batch(free, mode, patiently=wanted is None)) != []:
            break
    if not batch:
        return 0
    now = (mode == Mode.REPLAY and Change.objects.replay_clock()) or timezone.now()
    ids = [each.pk for each in batch]
    assess_or_set_aside(ids, mode, now, IntensityModels.active())
    if mode == Mode.LIVE:
        note_delay(timezone.now() - batch[0].known_at)
    return len(ids)


def assess_or_set_aside(ids: Sequence[int], mode: str, now: datetime, models: IntensityModels) -> None:
    """Halve a batch that fails until the quake to blame is alone, so that it holds up no other."""
    try:
        assess(ids, mode, now, models)
    except OperationalError:
        raise  # The database is at fault, not the quakes.
    except Exception as error:
        if len(ids) > 1:
            for half in (ids[: len(ids) // 2], ids[len(ids) // 2 :]):
                assess_or_set_aside(half, mode, now, models)
        else:
            logger.exception("Quake %s was set aside.", ids[0])
            PendingQuake.objects.filter(pk=ids[0]).update(error=repr(error))


@transaction.atomic
def assess(ids: Sequence[int], mode: str, now: datetime, models: IntensityModels) -> None:
    revision = Subquery(Revision.objects.filter(quake=OuterRef("pk")).order_by("-pk").values("pk")[:1])
    stored = Quake.objects.assessable().filter(pk__any=ids).annotate(revision=revision)
    quakes = quake_frame(stored, pk=int, revision=int).rename(columns={"pk": "quake"})
    keys = quakes[["quake", "revision"]]

    Features.objects.filter(pk__any=ids).delete()
    if not quakes.empty:
        findings, features = predict(quakes.drop(columns=keys.columns), mode, now, models)
        save_frame(Features, features.join(keys).assign(as_of=now))
        issue(findings.join(keys).round(DECIMALS), mode, now)
    # One that was deleted, or revised to below the least magnitude, no longer has a prediction.
    withdrawn = Assessment.objects.current().filter(quake__any=set(ids) - set(keys["quake"]))
    Change.objects.append(Kind.ASSESSED, withdrawn.values_list("quake", flat=True), mode, now)
    withdrawn.update(is_latest=False)
    PendingQuake.objects.filter(pk__any=ids).delete()


def issue(findings: pd.DataFrame, mode: str, now: datetime) -> None:
    types = {"quake": int, **FINDINGS}
    latest = Assessment.objects.current().filter(quake__any=findings["quake"].tolist())
    before = frame_of(list(latest.values_list(*types)), types)
    compared = findings[list(types)].astype(types).merge(before, how="left", indicator=True)
    news = findings[(compared["_merge"] == "left_only").to_numpy()]

    ids = news["quake"].tolist()
    latest.filter(quake__any=ids).update(is_latest=False)
    save_frame(Assessment, news.assign(as_of=now, mode=mode, is_latest=True))
    Change.objects.append(Kind.ASSESSED, ids, mode, now)
