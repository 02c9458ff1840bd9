"""What is particular to each service's format."""

from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.formats import bluesky, mastodon, twitter, usgs, x
from quakeapp.connectors.records import PostDeletion

TWEET_ID = "1212092628029698048"


def test_a_retweet_has_its_originals_whole_text_and_longitude_comes_first():
    original = {
        "id_str": "5",
        "user": {"screen_name": "ana"},
        "text": "The wa…",
        "extended_tweet": {"full_text": "The wall fell"},
    }
    tweet = {"id_str": TWEET_ID, "user": {"screen_name": "bo"}, "lang": "und", "retweeted_status": original}
    post = twitter.parse(tweet | {"coordinates": {"coordinates": [-66.7, 18.0]}}, Conventions())
    assert (post.text, post.repost_of, post.lang, post.lat) == ("RT @ana: The wall fell", "5", "", 18.0)


def test_a_twitter_streams_notices_are_not_posts():
    assert twitter.parse({"limit": {"track": 5}}, Conventions()) is None
    assert twitter.parse({"delete": {"status": {"id": 5}}}, Conventions()) == PostDeletion(network="twitter", id="5")


def test_x_is_read_under_the_names_of_its_schema_too():
    tweet = {
        "id": TWEET_ID,
        "text": "Short…",
        "note_post": {"text": "The long one"},
        "attachments": {"media_keys": ["m"]},
    }
    tweet |= {
        "referenced_posts": [{"type": "retweeted", "id": "5"}],
        "geo": {"coordinates": {"coordinates": [-77, -12]}},
    }
    (reply,) = x.split({"data": tweet, "includes": {"media": [{"media_key": "m", "url": "https://a.test/1.jpg"}]}})
    (post,) = x.parse(reply, Conventions())
    assert (post.text, post.repost_of, post.lat, post.media) == ("The long one", "5", -12, ("https://a.test/1.jpg",))


def test_a_bluesky_link_is_found_by_bytes_and_made_whole_unless_it_lies_over_words():
    def link(start, end):
        return {"index": {"byteStart": start, "byteEnd": end}, "features": [{"uri": "https://a.test/long/path"}]}

    record = {"text": "Tembló a.test/lo... aquí", "facets": [link(8, 20), link(21, 26)]}
    commit = {"operation": "create", "collection": bluesky.POSTS, "rkey": "k", "record": record}
    post = bluesky.parse({"did": "did:plc:ana", "time_us": 10**15, "commit": commit}, Conventions())
    assert post.text == "Tembló https://a.test/long/path aquí"


def test_a_status_becomes_plain_text_with_a_safe_link():
    status = {
        "uri": "https://toots.test/1",
        "url": "javascript:alert(1)",
        "created_at": "2026-03-01T10:00:00Z",
        "spoiler_text": "Quake",
        "content": "<p>1 &lt; 2<br>#<span>sismo</span></p><p>&amp;amp;</p>",
        "account": {"acct": "ana", "fields": [{"name": "Location", "value": "<b>Lima</b>"}]},
    }
    post = mastodon.parse(status, Conventions())
    assert post.text == "Quake\n1 < 2\n#sismo\n&amp;"
    assert (post.author, post.author_location, post.permalink) == ("ana@toots.test", "Lima", "")


def test_a_usgs_event_may_lack_depth_and_magnitude_and_date_from_1970():
    properties = {"time": 400_000_000, "updated": 1_600_000_000_000, "mag": None, "type": "quarry_blast"}
    quake = usgs.parse({"id": "us1", "properties": properties, "geometry": {"coordinates": [181, 52]}}, Conventions())
    assert (quake.time.year, quake.lon, quake.depth, quake.mag, quake.kind) == (1970, -179, None, None, "quarry blast")
