"""Times the imports and the Bluesky reader through the `quakeapp` command, each on a scratch home.

python benchmarks/connectors.py quakes CATALOGUE
python benchmarks/connectors.py posts [--rows N]
python benchmarks/connectors.py archive [--gigabytes G]
python benchmarks/connectors.py jetstream [--events N]

Posts are simulated. CPU time and peak memory are the command's own, without PostgreSQL's.
"""

import argparse
import csv
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection, serve

START = datetime(2026, 3, 1, tzinfo=UTC)
WORDS = ["the", "whole", "house", "todavía", "está", "città", "people", "street", "today", "かなり", "really", "fuerte"]
# The command, and then what it used: the database's processes are its children, and are left out.
MEASURED = """
import atexit, resource, sys
from quakeapp.cli import main
@atexit.register
def report():
    used = resource.getrusage(resource.RUSAGE_SELF)
    print(f"  {used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss / 1024:.0f} MB at the peak")
main()
"""


def texts() -> Iterator[str]:
    """One in a hundred has a keyword, as in the minutes after a strong quake."""
    chance = random.Random(0)
    while True:
        yield " ".join(chance.choices(WORDS, k=20)) + (" earthquake" if chance.random() < 0.01 else "")


def start(*arguments: object) -> subprocess.Popen[bytes]:
    return subprocess.Popen([sys.executable, "-c", MEASURED, *map(str, arguments)], stderr=subprocess.DEVNULL)


def run(title: str, *arguments: object) -> None:
    print(title, flush=True)
    began = time.monotonic()
    if start(*arguments).wait():
        sys.exit("The command failed.")
    print(f"  {time.monotonic() - began:.1f} s on the wall", flush=True)


def posts(folder: Path, rows: int) -> None:
    with (folder / "posts.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "created_at", "user", "user_location", "text"])
        for number, text in zip(range(rows), texts(), strict=False):
            writer.writerow([number, START + timedelta(seconds=number), f"user{number % 9973}", "Lima, Perú", text])
    run(f"{rows:,} posts", "import", "posts", folder / "posts.csv")


def archive(folder: Path, gigabytes: float) -> None:
    """Tweets of 8 kB, as retweets with their two profiles are."""
    user = {"screen_name": "ana", **{f"profile_{number}": "x" * 64 for number in range(92)}}
    with (folder / "tweets.jsonl").open("w") as file:
        for number, text in enumerate(texts()):
            tweet = {"id_str": str(10**18 + (number << 32)), "text": text, "user": user}
            file.write(json.dumps(tweet) + "\n")
            if number % 1000 == 0 and file.tell() > gigabytes * 1e9:
                break
    run(f"{gigabytes:g} GB of tweets", "import", "posts", folder / "tweets.jsonl")


def jetstream(events: int) -> None:
    """Every event is a post, whereas about one in nine is on the real network."""
    frames = []
    for number, text in zip(range(events), texts(), strict=False):
        record = {"$type": "app.bsky.feed.post", "createdAt": START.isoformat(), "langs": ["en"], "text": text}
        commit = {"operation": "create", "collection": record["$type"], "rkey": f"{number:013}", "cid": "b" * 59}
        event = {"did": "did:plc:" + "a" * 24, "time_us": time.time_ns() // 1000, "commit": commit | {"record": record}}
        frames.append(json.dumps(event))
    times: list[float] = []
    done = threading.Event()

    def send(connection: ServerConnection) -> None:
        # The reader comes back for more only when it has stored everything.
        times.append(time.monotonic())
        if len(times) > 1:
            done.set()
            return
        try:
            for frame in frames:
                connection.send(frame)
        except ConnectionClosed:
            print("The reader gave up.")

    with serve(send, "127.0.0.1", 0, compression=None, close_timeout=None, ping_interval=None) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"ws://127.0.0.1:{server.socket.getsockname()[1]}/subscribe"
        only_this = (
            f"Feed.objects.all().delete(); Feed.objects.create(name='bluesky', enabled=True, addresses={address!r})"
        )
        subprocess.run([sys.executable, "-m", "quakeapp", "shell", "-v0", "-c", only_this], check=True)
        print(f"{events:,} Jetstream events", flush=True)
        reader = start("listen")
        while not done.wait(1):
            if reader.poll() is not None:
                sys.exit("The reader failed.")
        reader.send_signal(signal.SIGTERM)
        reader.wait()
    # Less the second for which the reader backs off.
    print(f"  {events / (times[1] - times[0] - 1):,.0f} events a second on the wall, sender included")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["quakes", "posts", "archive", "jetstream"])
    parser.add_argument("catalogue", nargs="?", type=Path)
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--gigabytes", type=float, default=5)
    parser.add_argument("--events", type=int, default=300_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as files:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ["QUAKEAPP_HOME"] = home
        subprocess.run([sys.executable, "-m", "quakeapp", "shell", "-v0", "-c", "pass"], check=True)
        run("Starting and stopping, which the times below include", "shell", "-v0", "-c", "pass")
        if options.what == "quakes":
            run("The catalogue", "import", "quakes", options.catalogue)
            run("The same again", "import", "quakes", options.catalogue)
        elif options.what == "posts":
            posts(Path(files), options.rows)
        elif options.what == "archive":
            archive(Path(files), options.gigabytes)
        else:
            jetstream(options.events)


if __name__ == "__main__":
    main()
