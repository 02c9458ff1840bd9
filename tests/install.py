"""An install of the product, driven from outside as its users drive it. The benchmarks use it too."""

import csv
import io
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import psycopg

COMMAND = [sys.executable, "-m", "quakeapp"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=180, pause=0.1):
    """Wait for a true value. The limit only ends a hang: it is no measure of speed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(pause)
    return result


class Install:
    def __init__(self, home, **environment):
        self.home = Path(home)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO_")}
        self.environment = {**inherited, "QUAKEAPP_HOME": str(home), **environment}

    def run(self, *arguments, input="", status=0):
        result = subprocess.run(
            [*COMMAND, *map(str, arguments)], env=self.environment, input=input, capture_output=True, text=True
        )
        assert result.returncode == status, result.stderr
        return result

    def export(self, table):
        return list(csv.DictReader(io.StringIO(self.run("export", table).stdout)))

    def processes(self):
        """The private servers' processes, which all work inside the home."""
        found = []
        for process in psutil.process_iter(["cwd"]):
            if process.info["cwd"] and Path(process.info["cwd"]).is_relative_to(self.home):
                found.append(process)
        return found

    def socket_folder(self, server):
        script = "from quakeapp.runtime.home import Home; print(Home.open().socket_path())"
        if not hasattr(self, "sockets"):
            self.sockets = subprocess.check_output([sys.executable, "-c", script], env=self.environment, text=True)
        return Path(self.sockets.strip()) / server

    def connect(self, **options):
        return psycopg.connect(host=str(self.socket_folder("postgres")), user="quakeapp", dbname="postgres", **options)

    def query(self, sql, *parameters):
        with self.connect(autocommit=True) as database:
            cursor = database.execute(sql, parameters or None)
            return cursor.fetchall() if cursor.description else None

    def listen_only_to(self, jetstream):
        """Remove the real services' addresses, so that `listen` can reach nothing but this loopback server."""
        self.query("DELETE FROM connectors_feed WHERE name <> 'bluesky'")
        self.query("UPDATE connectors_feed SET addresses = %s", jetstream)
        assert self.query("SELECT addresses FROM connectors_feed") == [(jetstream,)]

    @contextmanager
    def up(self, *options, command="up"):
        site = Site(self, command, options)
        try:
            site.wait_for("is running at")
            yield site
        finally:
            site.stop()


class Site:
    def __init__(self, install, command, options):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = install.home.with_name(f"up-{self.port}.log")
        with self.log.open("w") as log:
            arguments = [*COMMAND, command, "--offline", f"--port={self.port}", *options]
            self.process = psutil.Popen(arguments, env=install.environment, stdout=log, stderr=log)

    def wait_for(self, text):
        eventually(lambda: text in self.log.read_text() or self.process.poll() is not None, pause=0.02)
        assert text in self.log.read_text(), self.log.read_text()

    def child(self, word):
        """The supervised process with that word in its command line, if it is running."""
        for child in self.process.children():
            try:
                if word in " ".join(child.cmdline()):
                    return child
            except psutil.Error:
                continue
        return None

    def get(self, address, **options):
        return httpx.get(self.url + address, trust_env=False, timeout=60, **options)

    def is_healthy(self):
        try:
            return self.get("/healthz").status_code == 200
        except httpx.TransportError:
            return False

    def log_in(self, name, password):
        client = httpx.Client(base_url=self.url, trust_env=False, timeout=60)
        client.get("/login/")
        form = {"username": name, "password": password, "csrfmiddlewaretoken": client.cookies["csrftoken"]}
        assert client.post("/login/", data=form).status_code == 302
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        return client

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
        return self.process.wait(120)
