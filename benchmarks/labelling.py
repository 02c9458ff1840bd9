"""Time importing posts and labelling them over HTTP, beside doccano in the same run.

    python -m venv /tmp/doccano
    /tmp/doccano/bin/pip install doccano==1.8.4 'marshmallow<4' 'numpy<2' 'setuptools<81' psycopg2-binary
    OMP_NUM_THREADS=1 python -m benchmarks.labelling /tmp/doccano

Both use one PostgreSQL, listen on loopback, get the same simulated posts and have a single client each. The clients
take turns, so that a busy machine slows all alike.
"""

import argparse
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import psycopg

from tests.install import Install, eventually, free_port

SMALL, LARGE, AHEAD = 50_000, 500_000, 100_000
WARM_UPS = 10
PASSWORD = "only for this run"
WORDS = [
    "the",
    "house",
    "shook",
    "wall",
    "fell",
    "we",
    "are",
    "fine",
    "bridge",
    "down",
    "power",
    "out",
    "scared",
    "terremoto",
    "scossa",
    "forte",
    "sismo",
    "daños",
]

Cycle = Callable[[], None]


def table(rows: int) -> bytes:
    draw = random.Random(rows)
    return ("id,text\n" + "".join(f"{n},{' '.join(draw.choices(WORDS, k=18))} {n}\n" for n in range(rows))).encode()


class Quakeapp:
    def __init__(self, install: Install, admin: httpx.Client, annotator: httpx.Client) -> None:
        self.install, self.admin, self.annotator = install, admin, annotator
        self.user = install.query("SELECT id FROM auth_user WHERE username = 'annotator'")[0][0]

    def upload(self, posts: bytes) -> int:
        form = {"name": str(time.time()), "votes_per_item": 3, "order": "random", "evaluation_percent": 10}
        form |= {"guidelines": "None.", "source": "file"}
        response = self.admin.post("/campaigns/new/", data=form, files={"file": ("posts.csv", posts)}, timeout=None)
        return int(response.headers["Location"].split("/")[2])

    def run_ahead(self, campaign: int) -> None:
        """As if the annotator had voted on the first posts, and nobody else had yet."""
        self.install.query(
            """INSERT INTO annotation_vote (item_id, annotator_id, label)
            SELECT id, (SELECT id FROM annotation_annotator), 'damage' FROM annotation_item
            WHERE campaign_id = %s AND state = 'open' ORDER BY priority DESC LIMIT %s ON CONFLICT DO NOTHING""",
            campaign,
            AHEAD,
        )

    def cycle(self, campaign: int) -> Cycle:
        hand: list[dict[str, int]] = []

        def vote_and_get_next() -> None:
            answers = [{"item": post["id"], "action": "damage", "guidelines_version": 1} for post in hand[:1]]
            body = {"user": self.user, "answers": answers}
            reply = self.annotator.post(f"/annotate/{campaign}/answers/", json=body).json()
            assert reply["posts"] and not reply["refused"]
            hand[:] = reply["posts"]

        vote_and_get_next()
        return vote_and_get_next


class Doccano:
    def __init__(self, client: httpx.Client) -> None:
        self.client = client
        client.post("/v1/auth/login/", json={"username": "admin", "password": PASSWORD}).raise_for_status()
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        kind = {"project_type": "DocumentClassification", "resourcetype": "TextClassificationProject"}
        self.project = self.post("/v1/projects", name="posts", description="posts", **kind)["id"]
        self.url = f"/v1/projects/{self.project}"
        self.label = self.post(f"{self.url}/category-types", text="damage")["id"]

    def post(self, url: str, **fields: object) -> dict[str, object]:
        return self.client.post(url, json=fields).raise_for_status().json()

    def upload(self, posts: bytes) -> None:
        file = self.client.post("/v1/fp/process/", files={"filepond": ("posts.csv", posts)}).raise_for_status().text
        job = self.post(f"{self.url}/upload", uploadIds=[file], format="CSV", task="DocumentClassification")["task_id"]
        eventually(lambda: self.client.get(f"/v1/tasks/status/{job}").json()["ready"], seconds=1800, pause=0.25)

    def unconfirmed(self) -> dict[str, list[dict[str, int]]]:
        return self.client.get(f"{self.url}/examples", params={"limit": 1, "confirmed": "false"}).json()

    def cycle(self) -> Cycle:
        page = self.unconfirmed()
        assert page["count"] == SMALL

        def vote_and_get_next() -> None:
            example = f"{self.url}/examples/{page['results'][0]['id']}"
            self.post(f"{example}/categories", label=self.label)
            self.client.post(f"{example}/states", json={}).raise_for_status()
            page.update(self.unconfirmed())

        return vote_and_get_next


def administer(install: Install, database: str, statement: str) -> None:
    host = str(install.socket_folder("postgres"))
    with psycopg.connect(host=host, user="quakeapp", dbname=database, autocommit=True) as connection:
        connection.execute(statement)


@contextmanager
def running_doccano(venv: Path, install: Install) -> Iterator[Doccano]:
    administer(install, "postgres", "CREATE DATABASE doccano")
    home, port = install.home.with_name("doccano"), free_port()
    home.mkdir()
    environment = os.environ | {
        "DOCCANO_HOME": str(home),
        "MEDIA_ROOT": str(home / "media"),
        "DATABASE_URL": "postgres:///doccano?sslmode=disable",
        "PGHOST": str(install.socket_folder("postgres")),
        "PGUSER": "quakeapp",
        "DJANGO_SETTINGS_MODULE": "config.settings.production",
    }

    def start(program: str, *arguments: str) -> subprocess.Popen[bytes]:
        with (home / "log").open("a") as log:
            return subprocess.Popen([venv / "bin" / program, *arguments], env=environment, stdout=log, stderr=log)

    for arguments in (["init"], ["createuser", "--username=admin", f"--password={PASSWORD}"]):
        assert start("doccano", *arguments).wait() == 0, (home / "log").read_text()
    backend = next(venv.glob("lib/*/site-packages/backend"))
    # Its own `webserver` command would listen on every address.
    web = start("gunicorn", f"--chdir={backend}", f"--bind=127.0.0.1:{port}", "--workers=2", "-t", "300", "config.wsgi")
    worker = start("doccano", "task", "--concurrency=1")
    try:
        eventually(lambda: "ready." in (home / "log").read_text())
        yield Doccano(httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=300))
    finally:
        for process in (web, worker):
            process.terminate()
            process.wait()


@contextmanager
def timed(name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"{name}: {time.perf_counter() - started:.2f} s (load {os.getloadavg()[0]:.1f})", flush=True)


def cpu_seconds(processes: list[psutil.Process]) -> dict[int, float]:
    seconds = {}
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            seconds[process.pid] = sum(process.cpu_times()[:2])
    return seconds


def race(cycles: dict[str, Cycle], rounds: int) -> None:
    times: dict[str, list[float]] = {name: [] for name in cycles}
    cpu = dict.fromkeys(cycles, 0.0)
    for cycle in list(cycles.values()) * WARM_UPS:
        cycle()
    servers = psutil.Process().children(recursive=True)
    for name, cycle in list(cycles.items()) * rounds:
        used, started = cpu_seconds(servers), time.perf_counter()
        cycle()
        times[name].append(1000 * (time.perf_counter() - started))
        cpu[name] += 1000 * sum(now - used[pid] for pid, now in cpu_seconds(servers).items()) / rounds
    for name, taken in times.items():
        percentiles = statistics.quantiles(taken, n=100)
        figures = f"p50 {percentiles[49]:.1f} ms, p95 {percentiles[94]:.1f} ms, servers' mean CPU {cpu[name]:.1f} ms"
        print(f"Vote and get next, {name}: {figures} (load {os.getloadavg()[0]:.1f})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("venv", type=Path, help="a virtual environment with doccano")
    parser.add_argument("--rounds", type=int, default=200)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        install = Install(Path(folder, "home"))
        for role in ("admin", "annotator"):
            install.run("user", "add", role, f"--role={role}", "--password-stdin", input=PASSWORD)
        with install.up("--only", "web") as site, running_doccano(options.venv, install) as doccano:
            ours = Quakeapp(install, site.log_in("admin", PASSWORD), site.log_in("annotator", PASSWORD))
            posts = table(SMALL)
            with timed(f"Import {SMALL:,}, quakeapp"):
                small = ours.upload(posts)
            with timed(f"Import {SMALL:,}, doccano"):
                doccano.upload(posts)
            for database in ("postgres", "doccano"):
                administer(install, database, "VACUUM ANALYZE")
            cycles = {f"quakeapp, {SMALL:,}": ours.cycle(small)}
            race(cycles | {f"doccano, {SMALL:,}": doccano.cycle()}, options.rounds)

            posts = table(LARGE)
            with timed(f"Import {LARGE:,}, quakeapp"):
                large = ours.upload(posts)
            race(cycles | {f"quakeapp, {LARGE:,}": ours.cycle(large)}, options.rounds)
            ours.run_ahead(large)
            race(cycles | {f"quakeapp, {LARGE:,}, {AHEAD:,} votes ahead": ours.cycle(large)}, options.rounds)


if __name__ == "__main__":
    main()
