import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field

logger = logging.getLogger(__name__)

GRACE_SECONDS = 5
LONGEST_PAUSE = 30
PR_SET_PDEATHSIG = 1

libc = ctypes.CDLL(None)


def end_with_parent() -> None:
    if sys.platform == "linux":
        libc.prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def give_way(pid: int) -> None:
    os.setpriority(os.PRIO_PROCESS, pid, 19)
    if sys.platform == "linux":
        # Only then does the kernel take the process's core for a free one when live work wakes. Sandboxes may refuse.
        with suppress(OSError):
            os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))


@dataclass
class Child:
    """A process that is started again when it dies, after a pause that grows while it keeps dying."""

    name: str
    command: list[str]
    is_background: bool = False
    process: subprocess.Popen[bytes] | None = field(default=None, init=False)
    start_at: float = field(default=0, init=False)
    pause: float = field(default=0, init=False)

    def tend(self) -> None:
        now = time.monotonic()
        if self.process and self.process.poll() is not None:
            self.send(signal.SIGKILL)  # Its own children may still hold the port.
            self.pause = 0 if now - self.start_at > LONGEST_PAUSE else min(2 * self.pause or 0.5, LONGEST_PAUSE)
            logger.warning("The %s process stopped (status %s). Starting it again.", self.name, self.process.returncode)
            self.process, self.start_at = None, now + self.pause
        if not self.process and now >= self.start_at:
            self.start_at = now
            self.process = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=sys.stderr,
                process_group=0,
                preexec_fn=end_with_parent,
            )
            if self.is_background:
                give_way(self.process.pid)

    def send(self, number: signal.Signals) -> None:
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, number)


def stop_all(children: list[Child]) -> None:
    """Ask first, then insist: work that is cut short stays in the tables for the next start."""
    running = [(child, child.process) for child in children if child.process]
    for _, process in running:
        process.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for child, process in running:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
        child.send(signal.SIGKILL)
        process.wait()
