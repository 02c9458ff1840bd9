"""X API v2: stream lines, pages of results, and twarc2's flattened tweets.

X's documentation names several fields both "tweet" and "post", so both are read.
"""

from collections.abc import Iterator
from typing import Any

from quakeapp.connectors import values
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.files import Row
from quakeapp.connectors.formats import twitter
from quakeapp.connectors.records import PostDeletion
from quakeapp.posts.records import PostRecord

MARKS = ("__twarc", "author_id", "edit_history_tweet_ids", "edit_history_post_ids")


def recognises(record: Row) -> bool:
    if "includes" in record or "matching_rules" in record or isinstance(record.get("data"), dict):
        return "data" in record
    return any(mark in record for mark in MARKS) and twitter.holds_time(str(record.get("id")))


def split(reply: Row) -> Iterator[Row]:
    """The tweets of a reply, each with what the reply includes."""
    data = reply.get("data", reply)
    for tweet in data if isinstance(data, list) else [data]:
        yield {"data": tweet, "includes": reply.get("includes") or {}}


def parse(reply: Row, conventions: Conventions) -> list[PostRecord | PostDeletion]:
    """A tweet, followed by the deletion of its versions before an edit."""
    tweet, includes = reply["data"], reply["includes"]
    if "id" not in tweet and ("errors" in tweet or "meta" in tweet):
        return []
    tweet_id = conventions.identifier(tweet["id"])
    author = tweet.get("author") or _find(includes.get("users"), "id", tweet.get("author_id"))
    repost = _find(tweet.get("referenced_tweets") or tweet.get("referenced_posts"), "type", "retweeted", "reposted")
    original = repost | _find(includes.get("tweets") or includes.get("posts"), "id", repost.get("id"))
    text = _text(tweet)
    if text.startswith("RT @") and _text(original):
        # A repost's own text is cut short.
        text = f"{text.partition(': ')[0]}: {_text(original)}"
    lon, lat = ((tweet.get("geo") or {}).get("coordinates") or {}).get("coordinates") or (None, None)
    lat, lon = conventions.geotag(lat, lon)
    attachments = tweet.get("attachments") or {}
    media = attachments.get("media") or [
        _find(includes.get("media"), "media_key", key) for key in attachments.get("media_keys", ())
    ]
    post = PostRecord(
        network=twitter.NETWORK,
        id=tweet_id,
        created_at=conventions.optional_time(tweet.get("created_at")) or twitter.time_of(tweet_id),
        text=values.post_text(text),
        author=values.handle(author.get("username") or tweet.get("author_id")),
        author_location=values.text(author.get("location")),
        lat=lat,
        lon=lon,
        lang=values.language(tweet.get("lang")),
        permalink=twitter.permalink(tweet_id),
        media=tuple(filter(None, (values.link(each.get("url") or each.get("preview_image_url")) for each in media))),
        repost_of=values.identifier(repost.get("id")),
    )
    # The history runs from the first version to the latest.
    versions = [str(each) for each in tweet.get("edit_history_tweet_ids") or tweet.get("edit_history_post_ids") or ()]
    earlier = versions[: versions.index(tweet_id)] if tweet_id in versions else []
    return [post, *(PostDeletion(network=twitter.NETWORK, id=values.identifier(each)) for each in earlier)]


def _text(tweet: Row) -> str:
    return (tweet.get("note_tweet") or tweet.get("note_post") or tweet).get("text") or ""


def _find(objects: list[Row] | None, key: str, *wanted: Any) -> Row:
    return next((each for each in objects or () if each.get(key) in wanted), {})
