"""When an archive's collector was listening: as a file states it, or as the posts' times suggest."""

from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median

from modeling.errors import UserError
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.files import InputFile
from quakeapp.connectors.tables import Table

Interval = tuple[datetime, datetime]

COLUMNS = {"start": ("from", "since", "begin"), "end": ("to", "until", "stop")}
# A silence is an outage if it lasts this long, or at least the shortest and many times the pace around it.
SHORTEST_OUTAGE, CERTAIN_OUTAGE = timedelta(minutes=10), timedelta(days=1)
PACES = 100
NEIGHBOURS = 10


def read_coverage(file: InputFile, conventions: Conventions) -> list[Interval]:
    def refuse(line: int, cause: str) -> None:
        raise UserError(f"{file.name}, line {line}: {cause}.")

    # A copy, so that how this file writes its dates says nothing about the posts' file.
    conventions = replace(conventions, notes=set())
    intervals = []
    for line, row in Table(file, COLUMNS, COLUMNS, refuse):
        try:
            start, end = conventions.time(row["start"]), conventions.time(row["end"])
        except ValueError as error:
            refuse(line, str(error))
        if end < start:
            refuse(line, "the interval ends before it starts")
        intervals.append((start, end))
    return intervals


class Activity:
    """The first time, last time and number of the posts in each minute: all that inference needs, in any order."""

    def __init__(self) -> None:
        self.minutes: dict[int, tuple[datetime, datetime, int]] = {}

    def add(self, time: datetime) -> None:
        minute = int(time.timestamp() // 60)
        first, last, posts = self.minutes.get(minute) or (time, time, 0)
        self.minutes[minute] = (min(first, time), max(last, time), posts + 1)

    def intervals(self) -> list[Interval]:
        if not (minutes := sorted(self.minutes.values())):
            return []
        paces = [(last - previous) / posts for (_, previous, _), (_, last, posts) in pairwise(minutes)]
        intervals = [minutes[0][:2]]
        for index, (first, last, _) in enumerate(minutes[1:]):
            start, end = intervals[-1]
            if _is_outage(first - end, paces, index):
                intervals.append((first, last))
            else:
                intervals[-1] = (start, last)
        return intervals


def _is_outage(silence: timedelta, paces: list[timedelta], index: int) -> bool:
    if not SHORTEST_OUTAGE < silence < CERTAIN_OUTAGE:
        return silence >= CERTAIN_OUTAGE
    # The slower side decides, or the lull before a quake's burst would pass for an outage.
    sides = paces[max(index - NEIGHBOURS, 0) : index], paces[index + 1 : index + 1 + NEIGHBOURS]
    return all(silence.total_seconds() > PACES * median(p.total_seconds() for p in side) for side in sides if side)
