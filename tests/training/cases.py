"""Invented labels and quakes, and a way to do a run without a worker."""

import random

import pandas as pd

from annotation.filling import add_records
from annotation.models import Campaign
from annotation.records import CorpusRecord
from quakeapp.quakes.store import store_quakes
from quakeapp.training import jobs, runs
from quakeapp.training.models import Run
from tests.factories import LATER, add_posts, post_record, quake_record
from tests.intensity.paper_cases import ORIGIN, season

# A valley whose volunteers report damage in a code of their own, which no shipped model can know.
SAYINGS = {
    "damage": ["Code violet at the {} in {}", "The {} in {} is code violet", "{} of {}: violet, send the volunteers"],
    "no_damage": ["Felt the earthquake at the {} in {}", "Small tremor near the {} in {}, all fine"],
    "not_relevant": ["Pizza tonight by the {} in {}", "Selling my bike, meet at the {} in {}"],
}
BUILDINGS = [
    "mill",
    "school",
    "chapel",
    "bakery",
    "station",
    "bridge",
    "library",
    "clinic",
    "market",
    "barn",
    "hotel",
    "dairy",
]
VILLAGES = ["Arlen", "Brockway", "Corvale", "Dunmere", "Elwick", "Farrow", "Glenby", "Harlow", "Istead", "Jarvis"]


def valley(count=150, shuffled=False):
    rows = [
        (saying.format(building, village), label)
        for label, sayings in SAYINGS.items()
        for saying in sayings
        for building in BUILDINGS
        for village in VILLAGES
    ]
    corpus = pd.DataFrame(random.Random(0).sample(rows, count), columns=["text", "label"]).assign(event="Valley")
    return corpus.assign(label=corpus["label"].sample(frac=1, random_state=0).to_numpy()) if shuffled else corpus


def add_labels(corpus, name="Valley", evaluation_percent=40):
    campaign = Campaign.objects.create(name=name, evaluation_percent=evaluation_percent)
    add_records(campaign, [CorpusRecord(id="", **row) for row in corpus.to_dict("records")], "test")
    return campaign


def add_season(count=100, shuffled=False):
    quakes, stream = season(count)
    if shuffled:
        quakes["cdi"] = quakes["cdi"].sample(frac=1, random_state=0).to_numpy()
    fields = quakes.assign(felt=1).to_dict("index")
    store_quakes([quake_record(id=code, **quake) for code, quake in fields.items()], "backfill", LATER)
    posts = [
        post_record((post.time - ORIGIN).total_seconds() / 60, text=" ".join(post.words), author=f"a{post.account}")
        for post in stream.posts.itertuples()
    ]
    add_posts(posts, listening=(-60, 60 * count))


def work():
    """Do the waiting run in this process, which alone can see a test's database."""
    run = Run.objects.unfinished().get()
    jobs.perform(run)
    return Run.objects.get(pk=run.pk)


def perform(job, **options):
    runs.start(job, options, "ada")
    return work()


def made(job, **options):
    run = perform(job, **options)
    assert run.state == "done", run.cause + run.log
    return run.version
