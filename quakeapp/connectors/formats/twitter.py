"""Twitter API v1.1 objects, and the time that a tweet's id holds."""

from datetime import datetime, timedelta

from quakeapp.connectors import values
from quakeapp.connectors.conventions import EPOCH, Conventions
from quakeapp.connectors.files import Row
from quakeapp.connectors.records import PostDeletion
from quakeapp.posts.records import PostRecord

NETWORK = "twitter"
ID_EPOCH = EPOCH + timedelta(milliseconds=1288834974657)
# What a stream sends besides tweets and deletions.
NOTICES = ("limit", "warning", "disconnect", "status_withheld", "user_withheld", "scrub_geo", "info")


def holds_time(tweet_id: str) -> bool:
    """Ids were mere counters until November 2010."""
    return tweet_id.isdecimal() and 16 <= len(tweet_id) <= 19


def time_of(tweet_id: str) -> datetime:
    if not holds_time(tweet_id):
        raise ValueError(f"there is no time, and {values.shown(tweet_id)} is not a tweet id that holds one")
    return ID_EPOCH + timedelta(milliseconds=int(tweet_id) >> 22)


def permalink(tweet_id: str) -> str:
    return f"https://x.com/i/status/{tweet_id}" if tweet_id else ""


def recognises(tweet: Row) -> bool:
    if isinstance(tweet.get("delete"), dict):
        return True
    return isinstance(tweet.get("user"), dict) and ("id_str" in tweet or "screen_name" in tweet["user"])


def parse(tweet: Row, conventions: Conventions) -> PostRecord | PostDeletion | None:
    if "delete" in tweet:
        return PostDeletion(network=NETWORK, id=_id(tweet["delete"]["status"], conventions))
    if "user" not in tweet and any(notice in tweet for notice in NOTICES):
        return None
    tweet_id, user = _id(tweet, conventions), tweet.get("user") or {}
    original = tweet.get("retweeted_status")
    # A retweet's own text is cut short.
    text = f"RT @{original['user']['screen_name']}: {_text(original)}" if original else _text(tweet)
    lon, lat = (tweet.get("coordinates") or {}).get("coordinates") or (None, None)
    lat, lon = conventions.geotag(lat, lon)
    whole = tweet.get("extended_tweet") or tweet
    media = (whole.get("extended_entities") or whole.get("entities") or {}).get("media") or ()
    return PostRecord(
        network=NETWORK,
        id=tweet_id,
        created_at=conventions.optional_time(tweet.get("created_at")) or time_of(tweet_id),
        text=values.post_text(text),
        author=values.handle(user.get("screen_name") or user.get("id_str")),
        author_location=values.text(user.get("location")),
        lat=lat,
        lon=lon,
        lang=values.language(tweet.get("lang")),
        permalink=permalink(tweet_id),
        media=tuple(filter(None, (values.link(each.get("media_url_https")) for each in media))),
        repost_of=_id(original, conventions) if original else "",
    )


def _id(tweet: Row, conventions: Conventions) -> str:
    return conventions.identifier(tweet.get("id_str") or tweet["id"])


def _text(tweet: Row) -> str:
    whole = tweet.get("extended_tweet") or tweet
    return whole.get("full_text") or whole.get("text") or ""
