"""Mastodon statuses."""

from html.parser import HTMLParser
from urllib.parse import urlsplit

from quakeapp.connectors import values
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.files import Row
from quakeapp.posts.records import PostRecord

NETWORK = "mastodon"
# Profiles have no location, but many people add a field for it.
LOCATION_FIELDS = {"location", "ubicación", "lugar", "luogo", "città", "lieu", "ort", "localização", "city", "📍"}


class _PlainText(HTMLParser):
    """Only paragraphs and breaks part words: hashtags and links are split over spans."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("p", "br", "li"):
            self.parts.append("\n")

    def handle_data(self, data: str) -> None:
        self.parts.append(data)


def plain_text(markup: str | None) -> str:
    return values.text("".join(_PlainText(values.text(markup)).parts))


def recognises(status: Row) -> bool:
    return isinstance(status.get("account"), dict) and "uri" in status


def parse(status: Row, conventions: Conventions) -> PostRecord:
    # A status's id is local to one server, while its uri is the same on all.
    uri, account, original = values.identifier(status["uri"]), status["account"], status.get("reblog")
    shown = original or status
    author = values.handle(account["acct"])
    fields = [each for each in account.get("fields") or () if values.text(each["name"]).lower() in LOCATION_FIELDS]
    return PostRecord(
        network=NETWORK,
        id=uri,
        created_at=conventions.time(status["created_at"]),
        text="\n".join(filter(None, (values.text(shown.get("spoiler_text")), plain_text(shown["content"])))),
        author=author if "@" in author else f"{author}@{urlsplit(uri).hostname}",
        author_location=plain_text(fields[0]["value"]) if fields else "",
        lang=values.language(shown.get("language")),
        permalink=values.link(status.get("url") or uri),
        media=tuple(filter(None, (values.link(each.get("url")) for each in shown.get("media_attachments") or ()))),
        repost_of=values.identifier(original["uri"]) if original else "",
        edited=bool(status.get("edited_at")),
    )
