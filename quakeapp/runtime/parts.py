"""The processes that make up a running site."""

import sys

from quakeapp.runtime.supervisor import Child

QUEUES = ["quakes", "posts", "alerts", "slow", "training"]
# Slow work gets the cores only when live work leaves them free.
BACKGROUND = ["slow", "training"]
NAMES = ["web", *QUEUES, "scheduler", "sources"]

# -P: a folder in the working directory must not stand in for an installed package.
PYTHON = [sys.executable, "-P", "-m"]
CELERY = [*PYTHON, "celery", "--app=quakeapp.celery", "--quiet"]


def command(name: str) -> list[str]:
    return [*PYTHON, "quakeapp", name]


def web(address: str, port: int) -> Child:
    options = [f"--host={address}", f"--port={port}", "--interface=wsgi", "--blocking-threads=4", "--log-level=error"]
    return Child("web", [*PYTHON, "granian", "quakeapp.wsgi:application", *options])


def workers() -> list[Child]:
    # Workers never talk to each other: they share out the work through row locks.
    alone = ["--pool=solo", "--without-mingle", "--without-gossip", "--without-heartbeat"]
    return [
        Child(queue, [*CELERY, "worker", *alone, f"--queues={queue}", f"--hostname={queue}@%h"], queue in BACKGROUND)
        for queue in QUEUES
    ]


def scheduler() -> Child:
    return Child("scheduler", [*CELERY, "beat", "--scheduler=quakeapp.runtime.rounds:Scheduler"])
