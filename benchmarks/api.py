"""How long the API takes to answer, with a whole catalogue stored and assessed.

    python -m benchmarks.api CATALOGUE

Requests go through all of Django's middleware, in one process. Each figure is the median of three after a warm-up.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

from tests.install import Install

READS = [
    "quakes/",
    "quakes/?limit=20000",
    "quakes/?orderby=magnitude",
    "quakes/?latitude=-18&longitude=180&maxradiuskm=500",
    "quakes/?minpstrong=0.5",
    "quakes/?updatedafter=2100-01-01",
    "quakes/?format=csv",
    "incidents/",
    "changes/",
]
POSTS = 5000


def report(name: str, request: Callable[[], object]) -> None:
    request()
    timings = []
    for _ in range(3):
        wall, cpu = time.perf_counter(), time.process_time()
        request()
        timings.append((time.perf_counter() - wall, time.process_time() - cpu))
    wall, cpu = (1000 * statistics.median(column) for column in zip(*timings, strict=True))
    print(f"{name:52} {wall:7,.0f} ms, of which {cpu:6,.0f} ms of Python's CPU")


def measure() -> None:
    from django.test import Client

    from quakeapp.accounts.models import Token
    from quakeapp.quakes.models import Quake

    secret = Token(name="Benchmark", scopes=["read", "submit"]).issue()
    client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {secret}"})
    numbers = count()

    def read(path: str) -> None:
        response = client.get(f"/api/v1/{path}")
        assert response.status_code == 200 and response.getvalue()

    def submit() -> None:
        posts = [{"id": next(numbers), "created_at": "2020-01-01T00:00Z", "text": "It shook"} for _ in range(POSTS)]
        assert client.post("/api/v1/posts/", {"posts": posts}, "application/json").json()["added"] == POSTS

    print(f"{Quake.objects.standing().count():,} quakes")
    for path in READS:
        report(path, lambda path=path: read(path))
    report(f"POST posts/ with {POSTS:,}", submit)


def main(catalogue: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        install = Install(Path(folder, "home"))
        install.run("import", "quakes", catalogue)
        install.run("assess")
        print(install.run("shell", "-v0", "-c", "from benchmarks.api import measure; measure()").stdout)


if __name__ == "__main__":
    main(sys.argv[1])
