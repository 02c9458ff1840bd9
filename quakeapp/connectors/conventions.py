"""The readings of a file that depend on its author's conventions: dates, zones, axes and ids."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any, Self
from zoneinfo import ZoneInfo

from dateutil import parser, tz

from quakeapp.connectors import values
from quakeapp.connectors.values import AmbiguousError, shown

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
EPOCH_NUMBER = re.compile(r"-?(?!(?:19|20)\d{12}$)\d{9,16}(?:\.\d+)?")
SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
DAY_NUMBER = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")
BARE_NUMBER = re.compile(r"\d{1,7}(?:[.,]\d+)?|\d(?:[.,]\d+)?[eE]\+?\d+")
NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)(?![\d:])")
TIME_OF_DAY = re.compile(r"\d\d?:\d\d")
# dateutil would read "UTC+2" the POSIX way, as two hours behind.
NAMED_OFFSET = re.compile(r"(?:UTC|GMT)\s*(?=[+-]\d)")
TWITTER_TIME = re.compile(r"\w{3} \w{3} \d\d [\d:]{8} [+-]\d{4} \d{4}")
# Parsing against two defaults shows which parts of a date the cell left out.
DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001


@dataclass(kw_only=True)
class Conventions:
    """What the user's options say, and what the file itself has shown. `notes` lists whatever was assumed."""

    timezone: str = ""
    dates: str = ""
    swap_coordinates: bool = False
    ignore_ids: bool = False
    notes: set[str] = field(default_factory=set)
    met_ambiguous_date: bool = False

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        return cls(**{name: options[name] for name in ("timezone", "dates", "swap_coordinates", "ignore_ids")})

    def identifier(self, cell: Any) -> str:
        return "" if self.ignore_ids else values.identifier(cell)

    def position(self, lat: Any, lon: Any) -> tuple[float, float] | None:
        return values.position(lon, lat) if self.swap_coordinates else values.position(lat, lon)

    def epicentre(self, lat: Any, lon: Any) -> tuple[float, float]:
        if (position := self.position(lat, lon)) is None:
            raise ValueError("the latitude and longitude are missing")
        return position

    def geotag(self, lat: Any, lon: Any) -> tuple[float, float] | tuple[None, None]:
        if lat in (None, "") and lon in (None, ""):
            return None, None
        if (values.degrees(lat, "latitude") is None) != (values.degrees(lon, "longitude") is None):
            self.notes.add("Posts with only one of latitude and longitude were kept without a position.")
            return None, None
        position = self.position(lat, lon)
        if position == (0, 0):
            self.notes.add("Positions at latitude 0, longitude 0 were taken for no position.")
            return None, None
        return position or (None, None)

    def optional_time(self, cell: Any) -> datetime | None:
        return None if values.text(cell).lower() in values.MISSING else self.time(cell)

    def row_time(self, date: Any, time: Any) -> datetime:
        """The time of a row that has it in either column, or split over both."""
        if date and TIME_OF_DAY.match(clock := values.text(time)):
            # Workbooks give a date as its midnight.
            return self.time(f"{date.date() if isinstance(date, datetime) else values.text(date)} {clock}")
        return self.time(time or date)

    def time(self, cell: Any) -> datetime:
        moment = cell if isinstance(cell, datetime) else self._parse(values.text(cell))
        if not 1000 <= moment.year < 2100:
            raise ValueError(f"the time {shown(cell)} is outside the years 1000 to 2099")
        return (moment if moment.tzinfo else self._localise(moment)).astimezone(UTC)

    def _localise(self, moment: datetime) -> datetime:
        if not self.timezone:
            self.notes.add("Times without a zone were read as UTC; --timezone overrides that.")
            return moment.replace(tzinfo=UTC)
        moment = moment.replace(tzinfo=ZoneInfo(self.timezone))
        if moment.utcoffset() != moment.replace(fold=1).utcoffset():
            self.notes.add("Times in the hour when the clocks changed were read with the offset before the change.")
        return moment

    def _parse(self, cell: str) -> datetime:
        if cell.lower() in values.MISSING:
            raise ValueError("the time is missing")
        if EPOCH_NUMBER.fullmatch(cell):
            return _from_epoch(float(cell))
        try:
            moment = datetime.fromisoformat(cell)
        except ValueError:
            moment = self._parse_spelled(cell)
        if ":" not in cell and len(cell) <= len("30 September 2020") and moment.time() == datetime.min.time():
            self.notes.add("Dates without a time of day were read as midnight.")
        return moment

    def _parse_spelled(self, cell: str) -> datetime:
        if DAY_NUMBER.fullmatch(cell):
            self.notes.add("Times such as 42477.59 were read as a spreadsheet's count of days since 1900.")
            return SPREADSHEET_EPOCH + timedelta(seconds=round(float(cell.replace(",", ".")) * 86400, 3))
        if BARE_NUMBER.fullmatch(cell):
            raise ValueError(f"the time {shown(cell)} is a bare number; format that column as dates")
        spelled = NUMERIC_DATE.sub(self._year_first, NAMED_OFFSET.sub("", cell[:100]), count=1)
        try:
            # Twitter's own spelling fills whole archives, and dateutil is ten times slower.
            if TWITTER_TIME.fullmatch(spelled):
                return datetime.strptime(spelled, "%a %b %d %H:%M:%S %z %Y")
            if spelled != cell and re.fullmatch(r"[\d-]{10} \d\d:\d\d(:\d\d)?", spelled):
                return datetime.fromisoformat(spelled)
            first, second = (parser.parse(spelled, default=default, tzinfos=self._zone) for default in DEFAULTS)
        except AmbiguousError:
            raise
        except (ValueError, ArithmeticError):
            raise ValueError(f"{shown(cell)} is not a date and time") from None
        if first != second:
            raise ValueError(f"the time {shown(cell)} lacks its day, month or year")
        return first

    def _zone(self, name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return tz.tzoffset(name, offset)
        if name and not self.timezone:
            raise AmbiguousError(f"{name} may stand for several time zones; name the zone with --timezone")
        return None

    def _year_first(self, match: re.Match[str]) -> str:
        first, second, year = int(match[1]), int(match[3]), match[4]
        if not self.dates and first != second:
            # No country that writes dots puts the month first.
            if first > 12 >= second or match[2] == ".":
                self.dates = DAY_FIRST
            elif second > 12 >= first:
                self.dates = MONTH_FIRST
            elif first <= 12:
                self.met_ambiguous_date = True
                raise AmbiguousError(
                    f"the date {match[0]} is ambiguous; say which comes first by --dates {DAY_FIRST} or {MONTH_FIRST}"
                )
            if self.dates:
                self.notes.add(f"Dates were read {self.dates}, as {match[0]} shows; --dates overrides that.")
        if len(year) == 2:
            self.notes.add("Years of two digits were read as the nearest such year.")
            year = str(parser.parserinfo().convertyear(int(year)))
        day, month = (first, second) if self.dates == DAY_FIRST else (second, first)
        return f"{year}-{month:02}-{day:02}"


def _from_epoch(number: float) -> datetime:
    """Seconds, milliseconds or microseconds: only one of them gives a year from 1973 to 2099."""
    per_second = 1e6 if abs(number) >= 1e14 else 1e3 if abs(number) >= 1e11 else 1
    return EPOCH + timedelta(microseconds=round(number * (1e6 / per_second)))
