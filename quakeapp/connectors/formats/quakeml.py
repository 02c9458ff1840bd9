"""QuakeML 1.2, read an event at a time."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from modeling.errors import UserError
from quakeapp.connectors import values
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.files import MAX_LINE, MB, InputFile
from quakeapp.connectors.formats import catalogue
from quakeapp.connectors.records import QuakeWithdrawal
from quakeapp.quakes.records import QuakeRecord

MAX_DEPTH = 100
CATALOG = "{http://anss.org/xmlns/catalog/0.1}"
EVENT_ID = re.compile(r"eventid=([^&]+)|([^/#=]+)/?$", re.IGNORECASE)
ZONE = re.compile(r"(Z|[+-]\d\d:?\d\d)$")
# The bulk of a full bulletin, of which nothing is read.
UNUSED = {"pick", "arrival", "amplitude", "stationMagnitude"}


class _Events(TreeBuilder):
    """Hands each finished event over and drops it from the tree, with namespaces left off the tags."""

    def __init__(self) -> None:
        super().__init__()
        self.open: list[Element] = []
        self.finished: list[Element] = []

    def start(self, tag: str, attrs: dict[str, str]) -> Element:
        if len(self.open) == MAX_DEPTH:
            raise ParseError(f"nested beyond the limit of {MAX_DEPTH} levels")
        self.open.append(super().start(tag.rpartition("}")[2], attrs))
        return self.open[-1]

    def end(self, tag: str) -> Element:
        element = super().end(self.open.pop().tag)
        if element.tag == "event":
            self.finished.append(element)
        if self.open and (element.tag == "event" or element.tag in UNUSED):
            self.open[-1].remove(element)
        return element


def recognises(file: InputFile) -> bool:
    return not file.is_workbook and file.head().startswith("<") and "quakeml" in file.head().lower()


def events(file: InputFile) -> Iterator[tuple[int, Element]]:
    """Each event with its place in the file, from 1."""
    builder = _Events()
    parser = XMLParser(target=builder)
    number = pending = 0
    try:
        for index, chunk in enumerate(file.chunks()):
            parser.feed(chunk if index else chunk.lstrip())
            pending = 0 if builder.finished else pending + len(chunk)
            if pending > MAX_LINE:
                raise ParseError(f"an event is larger than the limit of {MAX_LINE // MB} MB")
            yield from enumerate(builder.finished, number + 1)
            number += len(builder.finished)
            builder.finished.clear()
        parser.close()
    except ParseError as error:
        raise UserError(f"{file.name} is not valid QuakeML: {error}.") from None
    except DefusedXmlException:
        raise UserError(f"{file.name} defines XML entities, which QuakeML has no use for.") from None


def parse(event: Element, conventions: Conventions) -> QuakeRecord | QuakeWithdrawal:
    origin = _preferred(event, "origin", "preferredOriginID")
    magnitude = _preferred(event, "magnitude", "preferredMagnitudeID")
    kind = values.text(event.findtext("type"))
    metres = values.number(origin.findtext("depth/value"), "depth")
    mag = values.number(magnitude.findtext("mag/value"), "magnitude")
    if metres and mag and 0 < metres < 700 and mag >= 5:
        conventions.notes.add("Depths were read as metres, as QuakeML prescribes, though some look like kilometres.")
    row = {
        "id": _event_id(event),
        "time": _utc(origin.findtext("time/value")),
        "lat": origin.findtext("latitude/value"),
        "lon": origin.findtext("longitude/value"),
        "depth": None if metres is None else metres / 1000,
        "mag": mag,
        "mag_type": magnitude.findtext("type"),
        "place": event.findtext("description/text"),
        "type": kind,
        "status": "deleted" if kind == "not existing" else _status(origin),
        "updated": _utc(event.findtext("creationInfo/creationTime")),
    }
    return catalogue.parse(row, conventions)


def _preferred(event: Element, tag: str, pointer: str) -> Element:
    candidates = event.findall(tag) or [Element(tag)]
    preferred = values.text(event.findtext(pointer))
    return next((each for each in candidates if each.get("publicID") == preferred), candidates[0])


def _event_id(event: Element) -> str:
    if network := event.get(f"{CATALOG}eventsource"):
        return network.lower() + event.get(f"{CATALOG}eventid", "")
    match = EVENT_ID.search(event.get("publicID", "")[:500])
    return (match[1] or match[2]) if match else ""


def _status(origin: Element) -> str:
    mode = values.text(origin.findtext("evaluationMode")).lower()
    return "reviewed" if mode == "manual" else mode


def _utc(cell: str | None) -> str:
    """The standard's times are UTC, whether or not they say so."""
    time = values.text(cell)
    return f"{time}Z" if time and not ZONE.search(time) else time
