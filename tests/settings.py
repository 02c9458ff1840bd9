"""The product's settings, on a home of the test run's own."""

import atexit
import os
import shutil
import tempfile

os.environ["QUAKEAPP_HOME"] = tempfile.mkdtemp(prefix="quakeapp-test-")
atexit.register(shutil.rmtree, os.environ["QUAKEAPP_HOME"], ignore_errors=True)
os.environ["QUAKEAPP_OFFLINE"] = "1"
# Never someone's real servers.
os.environ.pop("DATABASE_URL", None)
os.environ.pop("REDIS_URL", None)
# Playwright keeps an event loop in the thread that the tests query from.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from quakeapp.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0  # noqa: F405
