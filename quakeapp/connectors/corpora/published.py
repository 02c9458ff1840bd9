"""The public corpora as their authors publish them, mapped to our three classes."""

import re
from functools import partial
from pathlib import Path

from annotation.records import CorpusRecord, VoteRecord
from quakeapp.connectors.corpora.plain import Parser, cell, label, parse_post
from quakeapp.connectors.files import Row
from quakeapp.connectors.tables import normalise

CRESCI_EVENTS = {"0": "Sardegna", "1": "L'Aquila", "2": "Emilia", "3": "Genova"}

DAMAGE_CATEGORIES = (
    "affected_individuals",
    "infrastructure_and_utilities",
    "infrastructure_and_utilities_damage",
    "infrastructure_and_utility_damage",
    "injured_or_dead_people",
    "missing_or_found_people",
    "missing_trapped_or_found_people",
)
NO_DAMAGE_CATEGORIES = (
    "caution_and_advice",
    "displaced_people_and_evacuations",
    "donation_needs_or_offers_or_volunteering_services",
    "donations_and_volunteering",
    "other_useful_information",
    "requests_or_urgent_needs",
    "rescue_volunteering_or_donation_effort",
    "sympathy_and_emotional_support",
    "sympathy_and_support",
)
CATEGORIES = {
    **dict.fromkeys(DAMAGE_CATEGORIES, "damage"),
    **dict.fromkeys(NO_DAMAGE_CATEGORIES, "no_damage"),
    "not_related_or_irrelevant": "not_relevant",
}


def parser_for(columns: set[str], path: Path) -> Parser | None:
    """The parser of the corpus that has these columns. What its rows do not say, its file and folder names do."""
    if {"user_screen_name", "source", "event", "label"} <= columns:
        return _cresci
    if {"information_source", "information_type", "informativeness"} <= columns:
        return partial(_crisislex, event=re.split(r"-tweets|\.", path.name)[0].replace("_", " "))
    if "choose_one_category" in columns:
        language = re.search(r"_(en|es)\b", path.name)
        return partial(_ecuador, lang=language[1] if language else "")
    if "humaid_class" in columns:
        folder = re.fullmatch(r"(\w+)_(\d{4})", path.resolve().parent.name)
        return partial(_idrisi, event=f"{folder[2]} {folder[1].replace('_', ' ').capitalize()}" if folder else "")
    return None


def _tweet(row: Row, event: str, lang: str) -> CorpusRecord:
    record = parse_post(row)
    record.event, record.lang = event, lang
    return record


def _our_class(category: object) -> str:
    try:
        return CATEGORIES[normalise(category)]
    except KeyError:
        raise ValueError(f"the category {category!r} is not one of this corpus's") from None


def _cresci(row: Row) -> CorpusRecord:
    code = cell(row["event"])
    record = _tweet(row, CRESCI_EVENTS.get(code, code), "it")
    record.label = label(row["label"])
    return record


def _crisislex(row: Row, event: str) -> CorpusRecord | None:
    record = _tweet(row, event, "")
    record.category, record.source = cell(row["information_type"]), cell(row["information_source"])
    if normalise(row["informativeness"]) == "not_related":
        record.label = "not_relevant"
    elif normalise(record.category) in ("not_applicable", "not_labeled"):
        return None
    else:
        record.label = _our_class(record.category)
    return record


def _ecuador(row: Row, lang: str) -> CorpusRecord:
    if "E+" in str(row.get("id")):
        # A spreadsheet had rounded some of the ids before they were published.
        row["id"] = ""
    record = _tweet(row, "2016 Ecuador earthquake", lang)
    record.category = cell(row["choose_one_category"])
    record.label = _our_class(record.category)
    record.votes = tuple(
        VoteRecord(annotator=f"ecuador:{lang}-{seat}", label=_our_class(category))
        for seat in ("a1", "a2", "a3")
        if (category := row.get(f"choose_one_category_{seat}"))
    )
    return record


def _idrisi(row: Row, event: str) -> CorpusRecord:
    record = _tweet(row, event, "en")
    record.category = cell(row["humaid_class"])
    record.label = _our_class(record.category)
    return record
