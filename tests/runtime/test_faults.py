"""The Peru quake of 2019 comes in live while annotators vote and one process after another is killed.

QUAKEAPP_KILLS=50 runs the full version.
"""

import csv
import gzip
import itertools
import os
import re
import shutil
import subprocess
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial

import httpx
import psutil
import psycopg
import pytest

from tests.connectors.servers import Jetstream
from tests.install import COMMAND, Install, eventually

KILLS = int(os.environ.get("QUAKEAPP_KILLS", 5))
PERU = datetime(2019, 5, 26, 7, 41, 15, tzinfo=UTC)
PASSWORD = "a long and unusual phrase"
ANNOTATORS = ["ana", "ben", "cho"]
# What must not depend on what happened along the way.
FINDINGS = [
    "id",
    "posts",
    "basis",
    "cdi_predicted",
    "cdi_low",
    "cdi_high",
    "p_strong",
    "mmi_predicted",
    "cdi_from_posts",
]
IDLE = """
    SELECT NOT EXISTS (SELECT FROM assessment_pendingbatch) AND NOT EXISTS (SELECT FROM assessment_pendingquake)
       AND NOT EXISTS (SELECT FROM posts_score WHERE revisit)
       AND NOT EXISTS (SELECT FROM changes_change WHERE kind IN ('posts', 'scored', 'coverage', 'quakes') AND (
           position IS NULL
           OR position > coalesce((SELECT position FROM changes_cursor WHERE reader = CASE kind
               WHEN 'posts' THEN 'enrichment' ELSE 'assessment' END), 0)))
"""


@pytest.fixture
def origin():
    return datetime.now(UTC).replace(microsecond=0) - timedelta(hours=1)


@pytest.fixture
def events(shared_data, origin):
    """Time, key, text and author. Other traffic, which matches no keyword, shows that the stream is up."""
    with gzip.open(shared_data / "streams/twittermoto_2019/posts.csv.gz", "rt", newline="") as file:
        rows = [(datetime.fromisoformat(row["created_at"]) - PERU, row) for row in csv.DictReader(file)]
    wanted = [
        (delay, row) for delay, row in rows if abs(delay) < timedelta(minutes=42) and "sismo" in row["text"].split()
    ]
    posts = [(origin + delay, row["id"], row["text"], row["user"]) for delay, row in wanted[:: max(1, 25 // KILLS)]]
    traffic = [
        (origin + timedelta(seconds=second), f"other{second}", "lunch", "other") for second in range(-2520, 2700, 20)
    ]
    return sorted(posts + traffic)


class Reader:
    """`quakeapp listen`, started again when it dies. `up` does that, but not while it is offline."""

    def __init__(self, install):
        self.environment, self.process = install.environment | {"QUAKEAPP_OFFLINE": "0"}, None

    def tend(self):
        if not self.process or self.process.poll() is not None:
            self.process = psutil.Popen([*COMMAND, "listen"], env=self.environment)
        return self.process


@contextmanager
def running(install):
    with Jetstream(1) as stream, install.up() as site:
        install.listen_only_to(stream.address)
        reader = Reader(install)
        try:
            yield site, stream, reader
        finally:
            if reader.process:
                reader.process.kill()
                reader.process.wait()


def publish(stream, events):
    for moment, key, text, author in events:
        stream.commit(moment, key, text, did=f"did:plc:{author}")


def has_settled(install, reader, last):
    reader.tend()
    with suppress(psycopg.OperationalError):
        is_read = install.query("""SELECT max("end") FROM posts_coverage""") == [(last,)]
        return is_read and install.query(IDLE) == [(True,)]
    return False


def keep_voting(site, name, acknowledged, stopping):
    """As the labelling page does, send each vote again until the server confirms it."""
    client, answers = site.log_in(name, PASSWORD), []
    user = int(re.search(r'"user": (\d+)', client.get("/annotate/1/").text)[1])
    while answers or not stopping.is_set():
        time.sleep(0.5)
        with suppress(httpx.HTTPError):
            reply = (
                client.post("/annotate/1/answers/", json={"user": user, "answers": answers}).raise_for_status().json()
            )
            acknowledged += [(name, answer["item"]) for answer in answers if not reply["refused"]]
            posts = [] if stopping.is_set() else reply["posts"][:1]
            answers = [{"item": post["id"], "action": "damage", "guidelines_version": 1} for post in posts]


def test_nothing_is_lost_or_doubled_and_the_assessments_come_out_the_same(tmp_path, origin, events):
    (tmp_path / "quakes.csv").write_text(
        f"id,time,latitude,longitude,depth,mag\nus60003sc0,{origin.isoformat()},-5.8119,-75.2697,122.6,8.0\n"
    )
    (tmp_path / "corpus.csv").write_text("text\n" + "".join(f"Post number {number}\n" for number in range(2000)))
    calm, troubled = Install(tmp_path / "calm"), Install(tmp_path / "troubled")
    for install in (calm, troubled):
        install.run("import", "quakes", tmp_path / "quakes.csv")
    troubled.run("import", "corpus", tmp_path / "corpus.csv")
    for name in ANNOTATORS:
        troubled.run("user", "add", name, "--role=annotator", "--password-stdin", input=PASSWORD)

    with running(calm) as (_, stream, reader):
        publish(stream, events)
        eventually(lambda: has_settled(calm, reader, events[-1][0]), seconds=600, pause=0.5)

    votes, stopping = [], threading.Event()
    with running(troubled) as (site, stream, reader), ExitStack() as voters:
        for name in ANNOTATORS:
            voter = threading.Thread(target=keep_voting, args=(site, name, votes, stopping), daemon=True)
            voter.start()
            voters.callback(voter.join, 120)
        voters.callback(stopping.set)
        eventually(lambda: len(dict(votes)) == len(ANNOTATORS))

        queues = itertools.cycle(["posts", "quakes", "slow"])
        victims = [
            lambda: eventually(partial(site.child, f"--queues={next(queues)}")),
            reader.tend,
            lambda: eventually(lambda: site.child("granian")),
            lambda: server(troubled, "redis/redis.pid"),
            lambda: server(troubled, "postgres/postmaster.pid"),
        ]
        for turn, victim in zip(range(KILLS), itertools.cycle(victims)):
            reader.tend()
            publish(stream, events[len(events) * turn // KILLS : len(events) * (turn + 1) // KILLS])
            time.sleep(2.5)  # Long enough for work on them to be under way.
            victim().kill()
            eventually(site.is_healthy)
        eventually(lambda: has_settled(troubled, reader, events[-1][0]), seconds=600, pause=0.5)
        voters.close()

        stored = troubled.query("SELECT text FROM posts_post JOIN posts_score ON post_id = id")
        assert len(stored) == sum(text != "lunch" for _, _, text, _ in events)
        cast = troubled.query(
            "SELECT name, item_id FROM annotation_vote JOIN annotation_annotator a ON a.id = annotator_id"
        )
        assert sorted(cast) == sorted(votes)

    (expected,), (found,) = calm.export("assessments"), troubled.export("assessments")
    assert [found[name] for name in FINDINGS] == [expected[name] for name in FINDINGS]
    assert found["basis"] == "seismic+posts"
    assert troubled.export("features") == calm.export("features")


def server(install, pid_file):
    """The process that the file names, once it is one of this install's."""

    def find():
        with suppress(OSError, IndexError):
            pid = int((install.home / pid_file).read_text().split()[0])
            return next((each for each in install.processes() if each.pid == pid), None)

    return eventually(find)


def test_up_after_a_power_cut_and_an_interrupted_first_install(tmp_path):
    install = Install(tmp_path / "home")
    (install.home / "postgres.new").mkdir(parents=True)
    (install.home / "postgres.new" / "PG_VERSION").write_text("18\n")
    (install.home / "secret-key").touch()

    with install.up("--only", "web") as site:
        install.query("INSERT INTO auth_group (name) VALUES ('written before the cut')")
        # All are frozen first, since in a power cut none lives to see another die.
        family = {site.process, *site.process.children(recursive=True), *install.processes()}
        for cut, process in itertools.product((psutil.Process.suspend, psutil.Process.kill), family):
            with suppress(psutil.NoSuchProcess):
                cut(process)
        eventually(lambda: not install.processes())
    # After the restart, the server's old number belongs to some other program.
    lock = install.home / "postgres/postmaster.pid"
    lock.write_text(f"{os.getpid()}\n" + lock.read_text().partition("\n")[2])
    with install.up("--only", "web"):
        assert ("written before the cut",) in install.query("SELECT name FROM auth_group")


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400m", "small", disk], capture_output=True).returncode:
        pytest.skip("Only root can make a small disk.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_gets_one_sentence_and_loses_nothing(tmp_path, small_disk):
    rows = [f"{number},2026-03-01T10:00:00Z,Earthquake number {number}\n" for number in range(30_000)]
    for name, part in {"before.csv": rows[:100], "all.csv": rows}.items():
        (tmp_path / name).write_text("id,created_at,text\n" + "".join(part))
    install = Install(small_disk / "home")
    install.run("import", "posts", tmp_path / "before.csv", "--source=archive")

    (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free - 3_000_000))
    errors = install.run("import", "posts", tmp_path / "all.csv", "--source=archive", status=1).stderr
    assert errors.startswith("The database failed") and len(errors.splitlines()) == 1

    (small_disk / "filler").unlink()
    assert len(install.export("posts")) >= 100
    install.run("import", "posts", tmp_path / "all.csv", "--source=archive")
    assert sorted(int(post["id"]) for post in install.export("posts")) == list(range(30_000))
