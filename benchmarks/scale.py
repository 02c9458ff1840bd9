"""Commands and pages, as users call them, on a store the size of the intensity paper's.

    python -m benchmarks.scale DATA [--posts 5000000]

It takes about a quarter of an hour and 10 GB of disk.
"""

import argparse
import os
import subprocess
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks import archive
from tests.install import COMMAND, Install, eventually

PASSWORD = "a long and unusual phrase"
REQUESTS = 30
WORDS = ["earthquake", "sismo", "damage", "napa", "lima", "house+shaking", "fuerte+temblor", "dog", "nosuchword"]


def timed(install: Install, *arguments: object) -> float:
    started = time.perf_counter()
    process = subprocess.Popen([*COMMAND, *map(str, arguments)], env=install.environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    seconds = time.perf_counter() - started
    name = " ".join(word for word in arguments if isinstance(word, str))
    print(f"{name:28}{seconds:8.2f} s {usage.ru_maxrss / 1000:6,.0f} MB", flush=True)
    return seconds


def fill(install: Install, data: Path, posts: int) -> None:
    quakes, sample = archive.write(data, install.home.parent, posts // archive.COPIES)
    print(f"With {posts // archive.COPIES:,} posts")
    timed(install, "import", "posts", sample)
    timed(install, "assess")
    archive.multiply(install)
    print(f"With {posts:,} posts and {archive.QUAKES:,} quakes")
    timed(install, "import", "quakes", quakes)
    timed(install, "assess")
    print(f"{install.query('SELECT count(*) FROM assessment_features')[0][0]:,} quakes have their 45 features")
    print(f"With a corpus of {posts // 100:,} posts")
    corpus = archive.write_corpus(data, install.home.parent, posts // 100)
    timed(install, "import", "corpus", corpus)
    timed(install, "classify", "--fast", corpus)


def addresses(install: Install) -> dict[str, list[str]]:
    def column(sql: str) -> list[object]:
        return [value for (value,) in install.query(sql)]

    quakes = column("SELECT code FROM quakes_quake ORDER BY md5(code) LIMIT 100")
    loudest = column("SELECT code FROM quakes_quake ORDER BY mag DESC LIMIT 1")
    incidents = column("SELECT id FROM incidents_incident ORDER BY md5(id::text) LIMIT 100")
    return {
        "map page": ["/"],
        "map, the week's quakes": ["/map/quakes/?period=week"],
        "map, all quakes": ["/map/quakes/?period=all"],
        "quake page": [f"/quakes/{code}/" for code in quakes],
        "quake page, the largest": [f"/quakes/{code}/" for code in loudest],
        "quake page's layers": [f"/quakes/{code}/layers/" for code in quakes],
        "incidents": ["/incidents/"],
        "incident page": [f"/incidents/{pk}/" for pk in incidents],
        "post search": [f"/posts/?q={word}" for word in WORDS],
        "post search, by class": [f"/posts/?{query}" for query in ("label=damage", "tag=trapped", "tag=roads")],
        "post search, geotag or photo": ["/posts/?geotag=yes", "/posts/?photo=on"],
        "API, quakes": ["/api/v1/quakes/", "/api/v1/quakes/?minmagnitude=5", "/api/v1/quakes/?orderby=magnitude"],
        "API, one quake": [f"/api/v1/quakes/{code}/" for code in quakes],
        "API, a quake's posts": [f"/api/v1/quakes/{code}/posts/" for code in quakes],
        "API, reports": ["/api/v1/reports/", "/api/v1/incidents/"],
        "admin, posts": [f"/admin/posts/post/{query}" for query in ("", "?p=20", "?source=1", "?q=user777.3")],
        "admin, quakes": [f"/admin/quakes/quake/{query}" for query in ("", "?p=20", "?q=Alaska")],
        "a campaign's quality page": ["/annotate/1/quality/"],
        "admin, home": ["/admin/"],
    }


def pages(install: Install, site) -> None:
    client = site.log_in("ada", PASSWORD)
    for name, group in addresses(install).items():
        client.get(group[-1]).raise_for_status()
        seconds = []
        for address in islice(cycle(group), REQUESTS):
            started = time.perf_counter()
            client.get(address).raise_for_status()
            seconds.append(time.perf_counter() - started)
        median, p95 = 1000 * np.quantile(seconds, [0.5, 0.95])
        print(f"{name:28} median {median:5,.0f} ms, p95 {p95:5,.0f} ms", flush=True)


def commands(install: Install) -> None:
    timed(install, "--help")
    for table in ("assessments", "features", "posts", "corpus"):
        timed(install, "export", table)
    timed(install, "backup", install.home.with_name("backup"))
    timed(install, "train", "intensity", "--out", install.home.with_name("model"))


def warm_start(install: Install) -> None:
    started = time.perf_counter()
    with install.up() as site:
        eventually(lambda: site.log_in("ada", PASSWORD).get("/map/quakes/").is_success)
        print(f"{'up, until the map answers':28}{time.perf_counter() - started:8.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--posts", type=int, default=5_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        install = Install(Path(folder) / "home")
        install.run("user", "add", "ada", "--role=admin", "--password-stdin", input=PASSWORD)
        # No workers, so that each command does all of its own work.
        with install.up("--only", "web") as site:
            fill(install, options.data, options.posts)
            pages(install, site)
            commands(install)
        warm_start(install)


if __name__ == "__main__":
    main()
