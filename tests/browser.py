"""Finds a Chromium for the tests. Run as a script, it installs one if there is none."""

import os
import shutil
import subprocess
import sys


def find_chromium():
    """None leaves it to Playwright, which then uses its own download."""
    return shutil.which("chromium") or shutil.which("google-chrome")


if __name__ == "__main__" and not find_chromium():
    if os.geteuid() == 0 and shutil.which("apt-get"):
        subprocess.run("apt-get update -qq && apt-get install -qqy --no-install-recommends chromium", shell=True)
    if not find_chromium():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
