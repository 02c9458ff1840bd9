"""Real posts, through the real pipeline and the shipped models."""

import io

import pandas as pd
import pytest
from django.core.management import call_command

from quakeapp.assessment import catching_up
from quakeapp.assessment.scoring import revisit_next
from quakeapp.incidents import following
from quakeapp.incidents.models import Incident
from quakeapp.incidents.priorities import rank_towns
from quakeapp.posts.models import Post, Score
from tests.incidents.scene import report_of


@pytest.fixture(scope="module")
def catalogue(shared_data):
    return pd.read_csv(shared_data / "catalog/usgs_2000_2024.csv.gz", dtype=str)


@pytest.fixture
def run(starters, catalogue, tmp_path):
    def run(posts, since, until, replay=False):
        """The period's quakes from all over the world, so that its incidents compete for the posts."""
        quakes_file, posts_file = tmp_path / "quakes.csv", tmp_path / "posts.csv"
        catalogue[catalogue["time"].between(since, until)].to_csv(quakes_file, index=False)
        posts[posts["created_at"].between(since, until)].to_csv(posts_file, index=False)
        commands = [["import_quakes", quakes_file], ["import_posts", posts_file]]
        for command in (
            [["replay", "--quakes", quakes_file, "--posts", posts_file, "--speed=inf"]] if replay else commands
        ):
            call_command(*command, stdout=io.StringIO(), stderr=io.StringIO())
        catching_up.catch_up()
        following.catch_up()

    return run


def stream(shared_data, name):
    return pd.read_csv(shared_data / "streams" / name / "posts.csv.gz", dtype=str)


def incident(code):
    return Incident.objects.get(members__quake__aliases=code)


def test_five_minutes_into_peru_the_silent_towns_that_were_hit_come_before_the_capital(run, shared_data):
    run(stream(shared_data, "twittermoto_2019"), "2019-05-26T07:00", "2019-05-26T07:46:15", replay=True)
    towns = rank_towns(incident("us60003sc0"))
    names = towns["name"].tolist()
    assert {"Yurimaguas", "Lagunas"} <= set(names[:5])
    assert towns.loc[towns["posts"].idxmax(), "name"] == "Lima" and "Lima" not in names[:50]


def test_emilias_posts_put_its_stricken_towns_on_top(run, shared_data):
    corpus = pd.read_csv(shared_data / "corpora/cresci/Cresci-SWDM15.csv", dtype=str).query("disaster == '2'")
    posts = corpus.rename(columns={"user_id": "user"})[["id", "created_at", "user", "latitude", "longitude", "text"]]
    run(posts, "2012-05-19", "2012-05-21")
    names = rank_towns(incident("usp000jkn8"))["name"].tolist()
    assert {"Finale Emilia", "Sant'Agostino", "Bondeno", "San Felice sul Panaro", "Mirandola"} <= set(names[:7])


def test_puerto_ricos_first_collapse_post_is_old(run, shared_data):
    run(stream(shared_data, "puerto_rico_2020"), "2020-01-06T10", "2020-01-07T10")
    # That post is garbled, and only the encoder takes it for damage. The rest of the day need not wait for it.
    Score.objects.exclude(post__text__icontains="collapse").update(revisit=False)
    while revisit_next():
        following.catch_up()
    puerto_rico = incident("pr2020007007")
    after = Post.objects.filter(created_at__gt=puerto_rico.main.time, text__icontains="collapse")
    report = report_of(after.earliest("created_at"))
    assert (report.incident, report.is_old) == (puerto_rico, True)
