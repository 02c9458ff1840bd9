import re

import pytest
from django.core.management import call_command

from modeling.errors import UserError
from quakeapp.exercise import staging
from quakeapp.exercise.playing import Player
from quakeapp.exercise.scenario import MINUTE
from quakeapp.posts.models import Post
from tests.install import Install, eventually, free_port


def test_the_demo_plays_through_the_real_pipeline_in_a_database_of_its_own(tmp_path):
    # Nothing listens there: the exercise must not even try the install's real database.
    install = Install(tmp_path / "home", DATABASE_URL=f"postgres://127.0.0.1:{free_port()}/real")
    with install.up(command="demo") as site:
        site.wait_for("these logins")
        password = re.search(r"password (\S+)", site.log.read_text())[1]
        operator = site.log_in("operator", password)
        eventually(lambda: "Foligno" in operator.get("/banner/").text)
        eventually(lambda: "Foligno" in operator.get("/incidents/").text)
        eventually(lambda: "Seismic data and posts" in operator.get("/quakes/exercise4/").text)
        for address in ("/", "/quakes/exercise4/", "/posts/"):
            assert "These quakes and posts are simulated" in operator.get(address).text
        assert (
            "Exercise: simulated posts"
            in site.log_in("annotator2", password).get("/annotate/", follow_redirects=True).text
        )
        assert "quakeapp EXERCISE" in site.log_in("admin", password).get("/admin/").text
    assert "Traceback" not in site.log.read_text()
    assert not (install.home / "postgres").exists()


def test_a_restarted_player_neither_repeats_nor_skips_a_post(db):
    player = Player()
    for minutes in (-30, -20.5, 1):
        Player().play_until(player.start + minutes * MINUTE)
    in_steps = set(Post.objects.values_list("key"))
    player.source.coverage.all().delete()
    player.play_until(player.start + MINUTE)
    assert set(Post.objects.values_list("key")) == in_steps and len(in_steps) > 1000


def test_a_real_database_is_never_cleared_or_given_simulated_data():
    with pytest.raises(RuntimeError):
        staging.clear()
    with pytest.raises(UserError, match="never goes into a real database"):
        call_command("play_exercise")
