"""Turns cells into texts, numbers, ids and positions. A cell that cannot be read raises ValueError with the cause."""

import html
import math
import re
import unicodedata
from functools import lru_cache
from typing import Any

from modeling.text.cleaning import fold
from modeling.text.language import normalise

MAX_TEXT = 100_000
MAX_ID = 300
MISSING = {"", "null", "none", "nan", "nat", "na", "n/a", "#n/a", "\\n", "-", "--"}
UNSTORABLE = re.compile("[\0\ud800-\udfff]")
ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]{2,8});")
ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+?\d\d")
DEGREES = re.compile(r"([\d.,]+)\s*°?\s*([NSEW]?)", re.IGNORECASE)
LANGUAGE = re.compile("[a-z]{2,3}")


class AmbiguousError(ValueError):
    """The cell has more than one reading. The message names the option that settles it."""


def shown(cell: Any) -> str:
    """A cell as messages quote it."""
    return repr(str(cell)[:60])


def text(cell: Any) -> str:
    """Composed and trimmed, without the NULs and half surrogate pairs that PostgreSQL refuses."""
    if cell is None:
        return ""
    if type(cell) is str and cell.isascii() and "\0" not in cell and len(cell) <= MAX_TEXT:
        return cell.strip()
    if isinstance(cell, dict | list):
        raise ValueError(f"{shown(cell)} is not text")
    value = str(cell)
    if len(value) > MAX_TEXT:
        raise ValueError(f"a text is longer than the limit of {MAX_TEXT:,} characters")
    return unicodedata.normalize("NFC", UNSTORABLE.sub("", value)).replace("\N{NO-BREAK SPACE}", " ").strip()


def post_text(cell: Any) -> str:
    """Text with its HTML entities resolved. Those without a semicolon stay: "&copy=1" is part of a link."""
    value = text(cell)
    return text(ENTITY.sub(lambda entity: html.unescape(entity[0]), value)) if "&" in value else value


def label(cell: Any) -> str:
    """A short text, which is empty where the cell only says that it has no value."""
    value = text(cell)
    return "" if value in ("NULL", "null", "NaN", "nan", "#N/A", "\\N") else value


def handle(cell: Any) -> str:
    """An author's name, short enough to be indexed."""
    return label(cell)[:MAX_ID]


def identifier(cell: Any) -> str:
    value = label(cell)
    if value and not value.isdecimal():
        # Spreadsheets are told to keep digits with a leading apostrophe, or as ="123".
        value = value.removeprefix("=").strip("'\"")
        whole = value.removesuffix(".0")
        if ROUNDED.fullmatch(value) or (whole != value and whole.isdecimal() and int(whole) > 2**53):
            raise AmbiguousError(
                f"a spreadsheet has rounded the id {value}; save the column as text, or for posts add --ignore-ids"
            )
        value = whole if whole.isdecimal() else value
    if len(value) > MAX_ID:
        raise ValueError(f"the id is longer than the limit of {MAX_ID} characters")
    return value


def language(cell: Any) -> str:
    """The language of a tag such as "pt-BR". Anything else, such as "und", leaves it to be identified."""
    return _language(label(cell)[:MAX_ID])


@lru_cache
def _language(tag: str) -> str:
    code = normalise(fold(tag).rstrip("."))
    return code if LANGUAGE.fullmatch(code) else ""


def link(cell: Any) -> str:
    """A web address. Other schemes are dropped, since pages show these as links."""
    value = text(cell)
    return value if value.startswith(("https://", "http://")) else ""


def number(cell: Any, name: str, low: float = -math.inf, high: float = math.inf) -> float | None:
    """A measurement. None of ours reaches a thousand, so a comma can only be a decimal mark."""
    if cell is None or cell == "":
        return None
    try:
        value = float(cell)
    except (ValueError, TypeError, OverflowError):
        spelled = unicodedata.normalize("NFKC", text(cell)).replace("−", "-").replace(",", ".")
        if spelled.lower() in MISSING:
            return None
        try:
            value = float(spelled)
        except ValueError:
            raise ValueError(f"{name} {shown(cell)} is not a number") from None
    if math.isnan(value):
        return None
    if not low <= value <= high:
        raise ValueError(f"{name} {shown(cell)} is outside {low:g} to {high:g}")
    return value


def count(cell: Any, name: str) -> int | None:
    if isinstance(cell, str) and re.fullmatch(r"\d{1,3}(?:[.,'’\s]\d{3})+", cell.strip()):
        cell = re.sub(r"\D", "", cell)
    value = number(cell, name, 0, 1e9)
    if value is not None and not value.is_integer():
        raise ValueError(f"{name} {shown(cell)} is not a whole number")
    return None if value is None else int(value)


def degrees(cell: Any, name: str) -> float | None:
    if isinstance(cell, str) and not cell[-1:].isdigit() and (match := DEGREES.fullmatch(cell.strip())):
        cell = ("-" if match[2].upper() in ("S", "W") else "") + match[1]
    return number(cell, name)


def position(lat_cell: Any, lon_cell: Any) -> tuple[float, float] | None:
    lat, lon = degrees(lat_cell, "latitude"), degrees(lon_cell, "longitude")
    if lat is None and lon is None:
        return None
    if lat is None or lon is None:
        raise ValueError(f"the position has no {'latitude' if lat is None else 'longitude'}")
    if 90 < abs(lat) <= 180 and abs(lon) <= 90:
        raise AmbiguousError(
            f"latitude {lat:g} is outside -90 to 90; if latitude and longitude are swapped, use --swap-coordinates"
        )
    if abs(lat) > 90:
        raise ValueError(f"latitude {lat:g} is outside -90 to 90")
    if abs(lon) > 360:
        raise ValueError(f"longitude {lon:g} is outside -180 to 180")
    # Catalogues of the Pacific count on past the date line.
    return lat, lon if abs(lon) <= 180 else lon - math.copysign(360, lon)
