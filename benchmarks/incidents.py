"""Time the following of incidents beside the assessment that it follows, and an incident's page.

    OMP_NUM_THREADS=1 python -m benchmarks.incidents DATA

The surge is Emilia's real posts, each written twenty times over with another first word so that none is a copy.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from tests.install import Install

REPEATS = 20


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def follow() -> None:
    from quakeapp.assessment import catching_up
    from quakeapp.incidents import following
    from quakeapp.incidents.models import Incident, Report

    assessing, incidents = seconds(catching_up.catch_up), seconds(following.catch_up)
    print(f"{assessing:.1f} s to score and assess, {incidents:.1f} s to follow", end="; ")
    print(f"{Incident.objects.standing().count():,} incidents and {Report.objects.count():,} reports in all")


def open_board() -> None:
    from django.contrib.auth.models import User
    from django.test import Client

    from quakeapp.incidents.models import Incident

    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.create_superuser("operator"))
    address = Incident.objects.get(members__quake__aliases="usp000jkn8").get_absolute_url()
    times = [seconds(lambda: client.get(address)) for _ in range(6)]
    print(f"{times[0]:.2f} s at first, then {pd.Series(times[1:]).median():.2f} s")


def main(data: Path) -> None:
    corpus = pd.read_csv(data / "corpora/cresci/Cresci-SWDM15.csv", dtype=str).query("disaster == '2'")
    surge = pd.concat(corpus.assign(text=f"x{turn} " + corpus["text"]) for turn in range(REPEATS))
    with tempfile.TemporaryDirectory() as folder:
        install = Install(Path(folder, "home"))

        def call(name: str) -> str:
            return install.run(
                "shell", "-v0", "-c", f"from benchmarks.incidents import {name}; {name}()"
            ).stdout.strip()

        install.run("import", "quakes", data / "catalog/usgs_2000_2024.csv.gz")
        print("The whole catalogue:", call("follow"), flush=True)
        surge[["created_at", "text"]].to_csv(posts := Path(folder, "surge.csv"), index=False)
        install.run("import", "posts", posts, "--lang", "it")
        print(f"A surge of {len(surge):,} posts:", call("follow"), flush=True)
        print("That incident's page:", call("open_board"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
