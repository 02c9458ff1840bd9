import socket
import stat
import subprocess
import sys

import pytest

from quakeapp.cli import COMMANDS
from tests.install import Install, eventually, free_port

QUAKES = """time,latitude,longitude,depth,mag,id,place,type
2026-03-01T10:00:00Z,38.44,-122.71,9,5.0,nc1,"Santa Rosa, CA",earthquake
2026-04-01T10:00:00Z,42.35,13.38,9,4.0,us2,"L'Aquila, Italy",earthquake
"""
POSTS = "created_at,user,text\n" + "".join(
    f"2026-03-01T10:0{number % 9}:1{number % 7}Z,user{number},I felt the earthquake {number}\n" for number in range(40)
)


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    # Too long for a socket, with a space, and under a folder that only its owner can enter.
    folder = tmp_path_factory.mktemp("install") / ("deep folder " * 8).strip()
    folder.mkdir(0o700)
    (folder / "quakes.csv").write_text(QUAKES)
    (folder / "posts.csv").write_text(POSTS)
    (folder / "coverage.csv").write_text("start,end\n2026-03-01T08:00:00Z,2026-03-01T12:00:00Z\n")
    install = Install(folder / "home")
    install.run("import", "quakes", folder / "quakes.csv")
    return install


def test_every_listed_command_exists():
    from django.core.management import get_commands

    assert {name.replace(" ", "_") for name in COMMANDS} <= set(get_commands())


def test_help_needs_no_django():
    script = "import sys; from quakeapp import cli; cli.dispatch(['--help']); assert 'django' not in sys.modules"
    assert "import quakes" in subprocess.check_output([sys.executable, "-c", script], text=True)


@pytest.mark.parametrize("arguments", [["frobnicate"], ["import"], ["up", "--port", "many"], ["user", "add", "ada"]])
def test_wrong_usage_exits_with_2_and_starts_nothing(tmp_path, arguments):
    result = Install(tmp_path).run(*arguments, status=2)
    assert result.stderr and not result.stdout
    assert not (tmp_path / "postgres").exists()


def test_a_failed_download_gets_one_sentence_and_is_tried_again(tmp_path):
    channel = f"http://127.0.0.1:{free_port()}/nothing"
    install = Install(tmp_path / "home", QUAKEAPP_CACHE=str(tmp_path / "cache"), QUAKEAPP_CONDA_CHANNEL=channel)
    errors = install.run("doctor", status=1).stderr
    assert errors.splitlines()[-1].startswith("Could not download PostGIS and Redis")
    assert "Traceback" not in errors
    assert not list((tmp_path / "cache").glob("*/.complete"))


def test_a_command_leaves_nothing_running_and_a_home_that_only_its_owner_can_enter(install):
    eventually(lambda: not install.processes(), seconds=5)
    assert stat.S_IMODE(install.home.stat().st_mode) == 0o700


def test_a_taken_port_gets_one_sentence(install):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        errors = install.run("up", "--offline", "--port", port, status=1).stderr
    assert errors == f"Port {port} is taken: choose another with --port.\n"


def test_up_runs_the_whole_pipeline_and_looks_after_it(install):
    folder = install.home.parent
    with install.up() as site:
        site.wait_for("Create the first admin at")
        assert "already running" in install.run("up", "--offline", "--port", free_port(), status=1).stderr

        # No `assess`: the Celery workers find the work themselves.
        install.run("import", "posts", folder / "posts.csv", "--coverage", folder / "coverage.csv")
        latest = "SELECT basis, posts FROM assessment_assessment WHERE is_latest ORDER BY quake_id"
        eventually(lambda: install.query(latest) == [("seismic+posts", 40), ("seismic", 0)])

        site.child("granian").kill()
        site.wait_for("The web process stopped")
        eventually(site.is_healthy)

        install.run("backup", folder / "backup")
        install.query("INSERT INTO django_migrations (app, name, applied) VALUES ('posts', '9999_future', now())")
        assert "A later release" in install.run("doctor", status=1).stderr
        install.query("DELETE FROM django_migrations WHERE name = '9999_future'")
        assert "already running" in install.run("restore", folder / "backup", "--overwrite", status=1).stderr
        family = site.process.children(recursive=True)
    assert site.process.returncode == 0
    eventually(lambda: not any(process.is_running() and process.status() != "zombie" for process in family), seconds=5)

    restored = Install(folder / "second home")
    restored.run("restore", folder / "backup")
    assessments = install.export("assessments")
    assert restored.export("assessments") == assessments and len(assessments) == 2
    assert "already holds data" in restored.run("restore", folder / "backup", status=1).stderr

    whole = (folder / "backup").read_bytes()
    (folder / "torn").write_bytes(whole[: len(whole) // 2])
    assert "nothing was changed" in restored.run("restore", folder / "torn", "--overwrite", status=1).stderr
    assert restored.export("assessments") == assessments
    assert "Intensity, version" in restored.run("doctor").stdout
