"""Keeps a thread running for each enabled source, and follows changes made in the admin."""

import threading

from quakeapp.connectors.live.bluesky import BlueskyListener
from quakeapp.connectors.live.fdsn import EmscListener, IngvListener
from quakeapp.connectors.live.listener import Listener
from quakeapp.connectors.live.mastodon import MastodonListener
from quakeapp.connectors.live.usgs import UsgsListener
from quakeapp.connectors.live.x import XListener
from quakeapp.connectors.models import Feed

LISTENERS: dict[str, type[Listener]] = {
    Feed.Name.USGS: UsgsListener,
    Feed.Name.EMSC: EmscListener,
    Feed.Name.INGV: IngvListener,
    Feed.Name.BLUESKY: BlueskyListener,
    Feed.Name.MASTODON: MastodonListener,
    Feed.Name.X: XListener,
}
# In seconds. A thread that waits on a slow reply has nothing unsaved, and is left behind.
PATIENCE = 3


def listen(stopping: threading.Event, look_every: float = 5) -> None:
    running: dict[tuple[str, str], tuple[Listener, threading.Thread]] = {}
    try:
        while not stopping.is_set():
            wanted = {(feed.name, feed.addresses): feed for feed in Feed.objects.filter(enabled=True)}
            _stop([running.pop(key) for key in running.keys() - wanted.keys()])
            for key in wanted.keys() - running.keys():
                listener = LISTENERS[wanted[key].name](wanted[key])
                thread = threading.Thread(target=listener.run, name=wanted[key].name, daemon=True)
                thread.start()
                running[key] = listener, thread
            stopping.wait(look_every)
    finally:
        _stop(list(running.values()))


def _stop(running: list[tuple[Listener, threading.Thread]]) -> None:
    for listener, _ in running:
        listener.stopping.set()
    for _, thread in running:
        thread.join(PATIENCE)
