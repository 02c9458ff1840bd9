"""The sources and keywords that a new install starts with. From then on they are the admin's."""

from django.db import migrations

JETSTREAM = "xrpc/network.bsky.jetstream.subscribeEvents"
FEEDS = [
    {"name": "usgs", "enabled": True, "addresses": "https://earthquake.usgs.gov"},
    {"name": "emsc", "addresses": "https://www.seismicportal.eu"},
    {"name": "ingv", "addresses": "https://webservices.ingv.it"},
    {
        "name": "bluesky",
        "enabled": True,
        "addresses": f"wss://jetstream.us-east.bsky.network/{JETSTREAM}\n"
        "wss://jetstream1.us-west.bsky.network/subscribe\n"
        f"wss://jetstream.us-west.bsky.network/{JETSTREAM}\n"
        "wss://jetstream2.us-east.bsky.network/subscribe",
    },
    {"name": "mastodon", "addresses": "https://mastodon.social"},
    {"name": "x", "addresses": "https://api.x.com", "monthly_cap": 20_000},
]
KEYWORDS = {
    "en": "earthquake quake aftershock tremor temblor eqnz",
    "es": "sismo terremoto temblor temblando tembló tiembla seísmo remezón",
    "it": "terremoto scossa scosse sisma",
    "pt": "terremoto terramoto sismo tremor",
    "fr": "séisme tremblement_de_terre",
    "de": "erdbeben",
    "el": "σεισμός σεισμό",
    "tr": "deprem depremde sallandık",
    "ro": "cutremur",
    "hr": "potres zemljotres",
    "sq": "tërmet",
    "is": "jarðskjálfti",
    "ru": "землетрясение землетрясения",
    "ar": "زلزال",
    "fa": "زلزله",
    "ur": "زلزلہ",
    "hi": "भूकंप",
    "ne": "भूकम्प",
    "id": "gempa",
    "tl": "lindol lumindol",
    "th": "แผ่นดินไหว",
    "zh": "地震",
    "ja": "地震 揺れた",
    "ko": "지진",
}


def add_defaults(apps, schema_editor):
    feed, keyword = apps.get_model("connectors", "Feed"), apps.get_model("connectors", "Keyword")
    feed.objects.bulk_create(feed(**fields) for fields in FEEDS)
    keyword.objects.bulk_create(
        keyword(language=language, word=word.replace("_", " "))
        for language, words in KEYWORDS.items()
        for word in words.split()
    )


class Migration(migrations.Migration):
    dependencies = [("connectors", "0001_initial")]
    operations = [migrations.RunPython(add_defaults, migrations.RunPython.noop)]
