"""What docker/compose.yaml runs, without Docker: the same commands, against servers that are not the home's own."""

import shlex
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
import yaml

from quakeapp.runtime.home import Home
from quakeapp.runtime.parts import NAMES
from quakeapp.runtime.services import Services
from tests.install import COMMAND, Install, eventually

COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "docker/compose.yaml").read_text())


def options_of(service):
    command, *options = shlex.split(COMPOSE["services"][service]["command"])
    assert command == "up"
    return options


def test_the_compose_file_runs_every_part_with_a_health_check_and_no_default_secret():
    assert set(NAMES) <= {
        word for service in ("web", "workers", "scheduler", "sources") for word in options_of(service)
    }
    assert all("healthcheck" in service for service in COMPOSE["services"].values())
    environment = COMPOSE["services"]["web"]["environment"]
    assert all(":?" in environment[name] for name in ("QUAKEAPP_SECRET_KEY", "DATABASE_URL"))


def test_the_deployment_check_is_clean_behind_tls(tmp_path):
    install = Install(tmp_path, QUAKEAPP_URL="https://quakes.example.org")
    assert "no issues" in install.run("check", "--deploy", "--fail-level=WARNING").stdout


@pytest.fixture
def servers(tmp_path):
    host = Install(tmp_path / "servers")
    host.home.mkdir(0o700)
    with Services(Home(host.home)):
        yield host


def test_two_sets_of_workers_share_the_work_on_external_servers(tmp_path, servers):
    shared = {
        "DATABASE_URL": f"postgres://quakeapp@/postgres?host={servers.socket_folder('postgres')}",
        "REDIS_URL": f"unix://{servers.socket_folder('redis')}/redis.sock",
        "QUAKEAPP_SECRET_KEY": "shared by the machines of this test, and by nothing else",
        "QUAKEAPP_LOGS": "json",
    }
    web, *others = (Install(tmp_path / name, **shared) for name in ("web", "workers1", "workers2", "scheduler"))
    (tmp_path / "quakes.csv").write_text("id,time,latitude,longitude,mag\nnc1,2026-03-01T10:00:00Z,38.4,-122.7,5\n")
    rows = (f"2026-03-01T10:{number % 50:02}:30Z,user{number},Earthquake number {number}\n" for number in range(5000))
    (tmp_path / "posts.csv").write_text("created_at,user,text\n" + "".join(rows))

    with ExitStack() as stack:
        site = stack.enter_context(web.up("--only", "web"))
        for install, service in zip(others, ("workers", "workers", "scheduler"), strict=True):
            process = psutil.Popen([*COMMAND, "up", "--offline", *options_of(service)], env=install.environment)
            stack.callback(process.wait, 60)
            stack.callback(process.terminate)
        web.run("import", "quakes", tmp_path / "quakes.csv")
        web.run("import", "posts", tmp_path / "posts.csv")
        eventually(lambda: servers.query("SELECT count(*) FROM posts_score") == [(5000,)])
        eventually(lambda: servers.query("SELECT count(*) FROM assessment_features") == [(1,)])
        assert all((install.home / "alive").exists() and not (install.home / "postgres").exists() for install in others)

        token = web.run("token", "add", "prometheus").stdout.strip()
        assert site.get("/readyz").status_code == 200
        assert site.get("/metrics").status_code == 401
        metrics = site.get("/metrics", headers={"Authorization": f"Bearer {token}"}).text
        assert 'quakeapp_backlog{kind="posts"} 0.0' in metrics and "quakeapp_source_lag_seconds{" in metrics

    # A first score is announced under the post's own arrival, and the encoder's under a later time.
    first_scores = """
        SELECT count(*), count(DISTINCT post) FROM changes_change, unnest(ids) AS post
        WHERE kind = 'scored' AND known_at IN (SELECT known_at FROM changes_change WHERE kind = 'posts')
    """
    assert servers.query(first_scores) == [(5000, 5000)]
