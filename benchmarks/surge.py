"""A great earthquake's surge, through the whole running product.

    python -m benchmarks.surge DATA --rate 500 --seconds 120 --consoles 50

A loopback Jetstream sends real text at that rate to `quakeapp listen`, while `up` runs with everything in it.
Consoles ask what an open map asks, as often. The load's own CPU time comes out of the same cores.
"""

import argparse
import http.client
import json
import os
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import psutil
from websockets.exceptions import ConnectionClosed

from benchmarks.real_posts import varied_posts
from tests.connectors.servers import Jetstream
from tests.install import COMMAND, Install, eventually

PASSWORD = "a long and unusual phrase"
# As in static/console: live.js and banner.js.
PULSE_SECONDS, BANNER_SECONDS = 1.0, 5.0


class Firehose(Jetstream):
    def __init__(self, posts):
        super().__init__(version=1)
        self.posts, self.rate, self.sent = posts, 0, []

    def handle(self, connection):
        owed, last = 0.0, time.time()
        with suppress(ConnectionClosed):
            while True:
                time.sleep(0.02)
                now = time.time()
                owed, last = owed + (now - last) * self.rate, now
                moment = datetime.fromtimestamp(now, UTC)
                self.commit(moment, "other", "lunch")
                for _ in range(int(owed)):
                    self.commit(moment, f"p{len(self.sent)}", next(self.posts)[0], did=f"did:plc:{len(self.sent)}")
                    self.sent.append(now)
                owed %= 1
                while self.events:
                    connection.send(self.events.pop(0)[1])


def watch(port, cookie, seen, answers, stopping):
    """One console. `seen` gets the time at which it learnt each count of the main quake's posts."""
    connection = http.client.HTTPConnection("127.0.0.1", port)

    def get(address):
        started = time.time()
        connection.request("GET", address, headers={"Cookie": cookie})
        response = connection.getresponse()
        body = response.read()
        assert response.status == 200, address
        answers.append(time.time() - started)
        return body

    time.sleep(np.random.default_rng().uniform(0, PULSE_SECONDS))
    position, banner_at = json.loads(get("/map/quakes/?period=week"))["position"], 0
    while not stopping.is_set():
        started = time.time()
        news = json.loads(get(f"/map/quakes/?period=week&after={position}"))
        position = news["position"]
        rows = (dict(zip(news["columns"], row, strict=True)) for row in news["rows"])
        seen += [(time.time(), row["posts"] or 0) for row in rows if row["code"] == "main"]
        if started - banner_at > BANNER_SECONDS:
            get("/banner/")
            banner_at = started
        stopping.wait(started + PULSE_SECONDS - time.time())


def report_quake(code, mag, lat, lon, origin=None):
    """Store a live quake, as the USGS reader does, and return the seconds until it has a prediction."""
    from quakeapp.assessment.models import Assessment
    from quakeapp.quakes.records import QuakeRecord
    from quakeapp.quakes.store import store_quakes

    now = datetime.now(UTC)
    store_quakes([QuakeRecord(id=code, time=origin or now, lat=lat, lon=lon, depth=15, mag=mag)], "live", now)
    eventually(Assessment.objects.filter(quake__code=code, revision__mag=mag).exists, pause=0.05)
    return (datetime.now(UTC) - now).total_seconds()


def follow_scoring(install, progress, stopping):
    """`progress` gets the number of posts that have their first score, twenty times a second."""
    with install.connect(autocommit=True) as database:
        while not stopping.wait(0.05):
            (last,) = database.execute("SELECT max(post_id) FROM posts_score").fetchone()
            progress.append((time.time(), last))


def delays(consoles, progress, sent, first):
    """For each console and post, the seconds until it showed an assessment begun after the post was scored."""
    from quakeapp.assessment.models import Assessment

    issued = Assessment.objects.filter(quake__code="main").order_by("-pk").values_list("posts", "as_of")
    begun = {posts: as_of.timestamp() for posts, as_of in issued}
    moments, scored = np.array(progress).T
    found = []
    for seen in consoles:
        times, starts = np.array([(moment, begun[posts]) for moment, posts in seen]).T
        included = np.maximum.accumulate(np.append(0, scored)[moments.searchsorted(starts)])
        posts = np.arange(first, int(included[-1]))
        found.append(times[included.searchsorted(posts, "right")] - np.array(sent)[posts])
    return np.concatenate(found)


def update_seconds():
    """Revise the main quake's magnitude a few times, with nothing else going on."""
    from quakeapp.quakes.models import Quake

    main = Quake.objects.get(code="main")
    return [report_quake("main", main.mag + step / 10, main.lat, main.lon, main.time) for step in range(1, 8)]


def usage(processes):
    """Proportional memory in bytes, and CPU seconds by process."""
    memory, seconds = 0, {}
    for process in processes:
        with suppress(psutil.Error):
            memory += process.memory_full_info().pss
            # The web server's worker is known only by its parent.
            words = " ".join(process.cmdline() + process.parent().cmdline()[:4])
            parts = ("postgres", "redis", "granian", "listen", "=posts", "=quakes", "=slow")
            seconds[process.pid] = next((p for p in parts if p in words), "other"), sum(process.cpu_times()[:2])
    return memory, seconds


def run(install, site, firehose, reader, options):
    from quakeapp.posts.models import Source

    def count(table):
        return install.query(f"SELECT count(*) FROM {table}")[0][0]

    def family():
        return {reader, site.process, *site.process.children(recursive=True), *install.processes()}

    firehose.rate = 5
    eventually(lambda: count("posts_score WHERE NOT revisit") > 50)
    Source.objects.get().cover(datetime.now(UTC) - timedelta(hours=7), datetime.now(UTC), "live")
    firehose.rate = 0
    report_quake("main", 7.5, -12.2, -77.2)

    cookie = "; ".join(f"{name}={value}" for name, value in site.log_in("operator", PASSWORD).cookies.items())
    consoles, answers, stopping = [[] for _ in range(options.consoles)], [], threading.Event()
    for seen in consoles:
        threading.Thread(target=watch, args=(site.port, cookie, seen, answers, stopping), daemon=True).start()
    progress = []
    threading.Thread(target=follow_scoring, args=(install, progress, stopping), daemon=True).start()
    time.sleep(3)

    before, (peak, spent), first_predictions = len(firehose.sent), usage(family()), []
    started, firehose.rate = time.time(), options.rate
    while time.time() - started < options.seconds - options.quake_every:
        time.sleep(options.quake_every)
        first_predictions.append(report_quake(f"small{len(first_predictions)}", 2.6, 62.0, -150.0))
        peak = max(peak, usage(family())[0])
    time.sleep(max(0, started + options.seconds - time.time()))
    firehose.rate, elapsed, scored = 0, time.time() - started, count("posts_score") - before
    cpu = Counter()
    for pid, (part, seconds) in usage(family())[1].items():
        cpu[part.lstrip("=")] += seconds - spent.get(pid, (part, 0))[1]
    revisits = count("posts_score WHERE revisit")

    eventually(lambda: count("posts_score") == len(firehose.sent), seconds=1800, pause=0.5)
    caught_up = time.time() - started - elapsed
    time.sleep(4 * PULSE_SECONDS)
    stopping.set()

    sent = np.array(firehose.sent[before:])
    print(f"Offered {len(sent) / elapsed:,.0f} posts/s for {elapsed:.0f} s, with {options.consoles} consoles")
    print(f"Received, stored, placed and scored: {scored / elapsed:,.0f} posts/s; the rest {caught_up:.0f} s later")
    print(f"Waiting for the encoder at the end: {revisits:,} of {scored:,}")
    print(
        f"New quake to first prediction, p95 of {len(first_predictions)}: {np.quantile(first_predictions, 0.95):.2f} s"
    )
    if consoles:
        print(f"Post to console, p95: {np.quantile(delays(consoles, progress, firehose.sent, before), 0.95):.2f} s")
        print(f"A console's request, p95: {np.quantile(answers, 0.95):.3f} s")
    print(f"Updating the main quake, with {len(sent):,} posts, median: {np.median(update_seconds()):.2f} s")
    print(f"Peak memory of everything: {peak / 1e9:.2f} GB")
    print("CPU ms per post:", ", ".join(f"{part} {1000 * seconds / scored:.3f}" for part, seconds in cpu.most_common()))


def global_rate(data):
    from benchmarks.damage_speed import read, train_global

    corpus = read(next((data / "corpora/cresci").glob("*.csv")))
    first, rest = corpus[::2], corpus[1::2]
    paper = train_global(first)
    started = time.perf_counter()
    paper.probabilities(rest["text"].tolist(), rest["lang"].tolist())
    return len(rest) / (time.perf_counter() - started)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rate", type=int, default=500)
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--consoles", type=int, default=50)
    parser.add_argument("--quake-every", type=int, default=5, help="Seconds between small quakes elsewhere.")
    parser.add_argument("--beside-global", action="store_true", help="First time the paper's classifier, alone.")
    options = parser.parse_args()
    if options.beside_global:
        with ProcessPoolExecutor(1) as pool:
            rate = pool.submit(global_rate, options.data).result()
        print(f"The paper's Global model, only classifying: {rate:,.0f} posts/s")

    with tempfile.TemporaryDirectory() as folder, Firehose(varied_posts(options.data)) as firehose:
        install = Install(Path(folder) / "home")
        os.environ.update(QUAKEAPP_HOME=str(install.home), DJANGO_SETTINGS_MODULE="quakeapp.settings")
        import django

        django.setup()
        install.run("user", "add", "operator", "--role=operator", "--password-stdin", input=PASSWORD)
        with install.up() as site:
            install.listen_only_to(firehose.address)
            reader = psutil.Popen([*COMMAND, "listen"], env=install.environment | {"QUAKEAPP_OFFLINE": "0"})
            try:
                run(install, site, firehose, reader, options)
            finally:
                reader.terminate()
                reader.wait()
                print(site.log.read_text() if "Traceback" in site.log.read_text() else "", end="")


if __name__ == "__main__":
    main()
