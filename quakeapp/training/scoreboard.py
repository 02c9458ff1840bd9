"""How the predictions that were really issued compare with the values that USGS has given since."""

from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import F, OuterRef, Q, Subquery

from modeling.geo import borders, geonames
from quakeapp.assessment.frames import TIME, frame_of
from quakeapp.assessment.models import Assessment
from quakeapp.changes.models import Mode
from quakeapp.quakes.models import Quake

PERIOD = timedelta(days=365)
RECENT = timedelta(days=30)
MINUTES = [2, 5, 10, 20, 40, 60]
MAGNITUDES = {"Under 3": 3, "3 to 4": 4, "4 to 5": 5, "5 to 6": 6, "6 and over": np.inf}
MOST_REGIONS = 15
# With fewer quakes, a mean error is too uncertain to read much into.
FEW = 20

PREDICTED = ["cdi", "cdi_low", "cdi_high", "cdi_seismic", "cdi_from_posts", "mmi"]
COLUMNS = {
    **{"quake": int, "model": int, "paper_in_sample": bool, "quake__time": TIME},
    **dict.fromkeys([*PREDICTED, "quake__lat", "quake__lon", "quake__mag", "cdi_usgs", "mmi_usgs"], float),
}


def issued(minutes: int, now: datetime) -> pd.DataFrame:
    """Each quake's prediction as it stood so long after the origin: live, and by a model that had not seen it."""
    reported = Quake.objects.assessable().with_usgs().filter(Q(cdi_usgs__isnull=False), time__gte=now - PERIOD)
    usgs = {name: Subquery(reported.filter(pk=OuterRef("quake")).values(name)) for name in ("cdi_usgs", "mmi_usgs")}
    by_then = Assessment.objects.filter(
        quake__in=reported, mode=Mode.LIVE, in_sample=False, as_of__lte=F("quake__time") + timedelta(minutes=minutes)
    )
    standing = by_then.order_by("quake", "-as_of", "-pk").distinct("quake").annotate(**usgs)
    rows = frame_of(list(standing.values_list(*COLUMNS)), COLUMNS)
    return rows.assign(error=rows["cdi"] - rows["cdi_usgs"])


def summary(name: object, rows: pd.DataFrame) -> dict[str, Any]:
    truth = rows["cdi_usgs"]
    figures = {
        "error": rows["error"].abs().mean(),
        "margin": 1.96 * rows["error"].abs().sem(),
        "bias": rows["error"].mean(),
        "in_range": 100 * truth.between(rows["cdi_low"], rows["cdi_high"]).mean(),
        "seismic_error": (rows["cdi_seismic"] - truth).abs().mean(),
        "paper_error": (rows["cdi_from_posts"] - truth)[~rows["paper_in_sample"]].abs().mean(),
        "mmi_error": (rows["mmi"] - rows["mmi_usgs"]).abs().mean(),
    }
    known = {key: None if pd.isna(value) else float(value) for key, value in figures.items()}
    return {"name": name, "quakes": len(rows), "is_few": len(rows) < FEW, **known}


def scoreboard(now: datetime) -> dict[str, Any]:
    """Empty until there is a prediction to score."""
    by_minute = {minutes: issued(minutes, now) for minutes in MINUTES}
    rows = by_minute[MINUTES[-1]]
    if rows.empty:
        return {}
    countries = borders.locate(rows["quake__lat"], rows["quake__lon"])["country"]
    regions = countries.map(geonames.countries()["name"]).fillna(countries)
    groupings = {
        "Month": rows["quake__time"].dt.strftime("%Y-%m"),
        "Region": regions.where(regions.isin(regions.value_counts().index[:MOST_REGIONS]), "Elsewhere"),
        "Magnitude": pd.cut(rows["quake__mag"], [0, *MAGNITUDES.values()], right=False, labels=list(MAGNITUDES)),
        "Model version": rows["model"],
    }
    tables = {title: [summary(*group) for group in rows.groupby(keys)] for title, keys in groupings.items()}
    tables["Minutes since origin"] = [summary(*each) for each in by_minute.items() if not each[1].empty]
    return {"overall": summary("All", rows), "tables": tables, "drift": drift(rows, now)}


def drift(rows: pd.DataFrame, now: datetime) -> dict[str, Any] | None:
    """The last 30 days against the months before, if both have enough quakes."""
    is_recent = rows["quake__time"] > now - RECENT
    recent, earlier = summary("recent", rows[is_recent]), summary("earlier", rows[~is_recent])
    if recent["is_few"] or earlier["is_few"]:
        return None
    has_grown = recent["error"] - earlier["error"] > np.hypot(recent["margin"], earlier["margin"])
    return {"recent": recent, "earlier": earlier, "has_grown": has_grown}
