"""Bluesky's Jetstream events, in both wire formats."""

from datetime import UTC, datetime, timedelta

from quakeapp.connectors import values
from quakeapp.connectors.conventions import EPOCH, Conventions
from quakeapp.connectors.files import Row
from quakeapp.connectors.records import AuthorDeletion, PostDeletion
from quakeapp.posts.records import PostRecord

NETWORK = "bluesky"
POSTS = "app.bsky.feed.post"
# Other reasons for an inactive account, such as "deactivated", may pass.
GONE = ("deleted", "takendown")
# How far before its arrival a post's own date is believed.
SKEW = timedelta(minutes=2)


def recognises(event: Row) -> bool:
    return ("did" in event and "time_us" in event) or (event.get("$type") == "message" and "payload" in event)


def unwrap(event: Row) -> tuple[Row, Row]:
    """An event's envelope and its commit. Version 2 has both in one payload."""
    if "payload" in event:
        return event["payload"], event["payload"]
    return event, event.get("commit") or {}


def arrival(envelope: Row) -> datetime:
    """When Jetstream saw the event, by its own clock."""
    if "time_us" in envelope:
        return EPOCH + timedelta(microseconds=int(envelope["time_us"]))
    return datetime.fromisoformat(envelope["time"]).astimezone(UTC)


def searchable(record: Row) -> str:
    """A post's text, with the hashtags that it carries beside it."""
    return " #".join([record.get("text", ""), *record.get("tags", ())])


def parse(event: Row, conventions: Conventions) -> PostRecord | PostDeletion | AuthorDeletion | None:
    envelope, commit = unwrap(event)
    if commit.get("collection") != POSTS:
        account = envelope.get("account") or envelope
        if account.get("active") is False and account.get("status") in GONE:
            return AuthorDeletion(network=NETWORK, author=values.identifier(envelope["did"]))
        return None
    author, key = values.identifier(envelope["did"]), values.identifier(commit["rkey"])
    uri = f"at://{author}/{POSTS}/{key}"
    if commit["operation"] == "delete":
        return PostDeletion(network=NETWORK, id=uri)
    record = commit["record"]
    return PostRecord(
        network=NETWORK,
        id=uri,
        created_at=_created_at(record, arrival(envelope)),
        text=values.text(_with_whole_links(record)),
        author=author,
        lang=values.language(next(iter(record.get("langs") or ()), "")),
        permalink=f"https://bsky.app/profile/{author}/post/{key}",
        media=_images(record.get("embed") or {}, author),
        edited=commit["operation"] == "update",
    )


def _created_at(record: Row, arrived: datetime) -> datetime:
    """A client may claim any date, and a false one would put the post in some other quake's window."""
    try:
        claimed = Conventions().time(record.get("createdAt"))
    except ValueError:
        return arrived
    return claimed if arrived - SKEW <= claimed <= arrived else arrived


def _with_whole_links(record: Row) -> str:
    """Clients shorten a link's text, often to a bare host name, which would then count as words."""
    text = (record.get("text") or "").encode(errors="surrogatepass")
    links = [
        (int(facet["index"]["byteStart"]), int(facet["index"]["byteEnd"]), address)
        for facet in record.get("facets") or ()
        for feature in facet["features"]
        if (address := values.link(feature.get("uri")))
    ]
    limit = len(text)
    for start, end, address in sorted(links, reverse=True):
        # A link may also be laid over the author's own words, which must stay.
        if 0 <= start < end <= limit and text[start:end].rstrip(b".").removesuffix("…".encode()) in address.encode():
            text, limit = text[:start] + address.encode() + text[end:], start
    return text.decode(errors="ignore")


def _images(embed: Row, author: str) -> tuple[str, ...]:
    blobs = [each["image"].get("ref", {}).get("$link") for each in (embed.get("media") or embed).get("images", ())]
    return tuple(f"https://cdn.bsky.app/img/feed_fullsize/plain/{author}/{values.text(blob)}" for blob in blobs if blob)
