"""Everything that differs between installs comes from the environment: see docs/administration.md."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
from csp.constants import NONE, SELF

from quakeapp.api import config as api_config
from quakeapp.runtime import geolibs
from quakeapp.runtime.home import Home, external, is_exercise
from quakeapp.runtime.servers import Postgres, Redis

HOME = Home.open()
PACKAGE = Path(__file__).parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = False
SECRET_KEY = os.environ.get("QUAKEAPP_SECRET_KEY") or HOME.secret_key()
PUBLIC_HOSTS = os.environ.get("QUAKEAPP_HOSTS", "").replace(",", " ").split()
SITE_URL = os.environ.get("QUAKEAPP_URL", "http://127.0.0.1:8000").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", urlsplit(SITE_URL).hostname or "", *PUBLIC_HOSTS]
OFFLINE = os.environ.get("QUAKEAPP_OFFLINE") == "1"
EXERCISE = is_exercise()
# How long after a quake its damage reports, alerts and campaigns follow it.
AFTERMATH = timedelta(hours=float(os.environ.get("QUAKEAPP_AFTERMATH_HOURS", 72)))

INSTALLED_APPS = [
    "quakeapp",
    "quakeapp.accounts",
    "quakeapp.changes",
    "quakeapp.places",
    "quakeapp.registry",
    "quakeapp.quakes",
    "quakeapp.posts",
    "quakeapp.connectors",
    "quakeapp.assessment",
    "quakeapp.incidents",
    "quakeapp.campaigns",
    "quakeapp.training",
    "quakeapp.alerts",
    "quakeapp.exercise",
    "quakeapp.console",
    "quakeapp.api",
    "annotation",
    "quakeapp.accounts.administration.apps.AdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.gis",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "leaflet",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "quakeapp.urls"
WSGI_APPLICATION = "quakeapp.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "quakeapp.exercise.context.exercise",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
MEDIA_ROOT = HOME.path / "uploads"  # Never served.
WHITENOISE_USE_FINDERS = True
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("it", "Italiano"), ("es", "Español")]
LOCALE_PATHS = [PACKAGE / "locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
TIME_ZONE = "UTC"

# Storage and work

DATABASES: dict[str, Any] = {
    "default": {
        **(
            dj_database_url.config()
            if external("DATABASE_URL")
            else {"HOST": str(Postgres(HOME).socket.parent), "PORT": 5432, "USER": "quakeapp", "NAME": "postgres"}
        ),
        "ENGINE": "django.contrib.gis.db.backends.postgis",
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
GDAL_LIBRARY_PATH = geolibs.GDAL
GEOS_LIBRARY_PATH = geolibs.GEOS

REDIS_URL = external("REDIS_URL") or f"unix://{Redis(HOME).socket}"
CACHES = {"default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}}
CELERY_BROKER_URL = REDIS_URL.replace("unix://", "redis+socket://").replace("?db=", "?virtual_host=")
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
# Otherwise each task opens a connection, which costs more than most of them do.
CELERY_DB_REUSE_MAX = 10_000
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# Separate queues, so that neither a surge of posts nor slow work delays a quake's assessment or an alert.
CELERY_TASK_DEFAULT_QUEUE = "slow"
CELERY_TASK_ROUTES = {
    "quakeapp.assessment.tasks.assess_quakes": {"queue": "quakes"},
    "quakeapp.assessment.tasks.enrich_posts": {"queue": "posts"},
    "quakeapp.assessment.tasks.detect_bursts": {"queue": "quakes"},
    "quakeapp.incidents.tasks.follow_changes": {"queue": "posts"},
    "quakeapp.campaigns.tasks.follow_changes": {"queue": "posts"},
    "quakeapp.alerts.tasks.*": {"queue": "alerts"},
    "quakeapp.training.tasks.look_after": {"queue": "slow"},
    "quakeapp.training.tasks.*": {"queue": "training"},
}
# Work to do is in the tables, so these rounds also make up for any message that Redis lost.
ROUNDS = {
    "quakeapp.assessment.tasks.enrich_posts": 2,
    "quakeapp.assessment.tasks.assess_quakes": 2,
    "quakeapp.assessment.tasks.revisit_posts": 5,
    "quakeapp.assessment.tasks.detect_bursts": 2,
    "quakeapp.incidents.tasks.follow_changes": 2,
    "quakeapp.campaigns.tasks.follow_changes": 5,
    "quakeapp.alerts.tasks.follow_changes": 2,
    "quakeapp.training.tasks.look_after": 30,
    "quakeapp.connectors.tasks.import_uploads": 60,
    "quakeapp.connectors.tasks.purge": 3600,
}
CELERY_BEAT_SCHEDULE = {task: {"task": task, "schedule": seconds} for task, seconds in ROUNDS.items()}
# Woken as soon as a change of these kinds commits, without waiting for their round.
CHANGE_FOLLOWERS = {
    "quakeapp.assessment.tasks.enrich_posts": ["posts"],
    "quakeapp.assessment.tasks.assess_quakes": ["quakes", "scored", "erased", "model"],
}

# Accounts

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "login"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25
# By name and address together: a room of operators shares one address, and one's slips must not lock out the rest.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "registration/locked_out.html"
AXES_VERBOSE = False
SILENCED_SYSTEM_CHECKS = ["axes.W006"]

# Cookies are not kept apart by port, and an exercise may run beside the real site.
SESSION_COOKIE_NAME = "exercise" if EXERCISE else "sessionid"

if SITE_URL.startswith("https://"):
    # The web server speaks plain HTTP, so this means a proxy in front that ends TLS.
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    AXES_CLIENT_IP_CALLABLE = "quakeapp.accounts.proxy.client_address"
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True

# Pages and the API

TILE_URL = os.environ.get("QUAKEAPP_TILE_URL", "https://tile.openstreetmap.org/{z}/{x}/{y}.png")
TILE_ATTRIBUTION = os.environ.get(
    "QUAKEAPP_TILE_ATTRIBUTION", '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors'
)
TILE_ORIGINS = [] if OFFLINE else ["/".join(TILE_URL.split("/")[:3]).replace("{s}", "*")]
LEAFLET_CONFIG: dict[str, Any] = {"TILES": []}
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", *TILE_ORIGINS],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
REST_FRAMEWORK = api_config.REST_FRAMEWORK
SPECTACULAR_SETTINGS = api_config.SPECTACULAR_SETTINGS

# Mail

SMTP = urlsplit(os.environ.get("QUAKEAPP_SMTP_URL", ""))
EMAIL_HOST = SMTP.hostname or ""
EMAIL_USE_SSL, EMAIL_USE_TLS = SMTP.scheme == "smtps", SMTP.scheme == "smtp+tls"
EMAIL_PORT = SMTP.port or (465 if EMAIL_USE_SSL else 587 if EMAIL_USE_TLS else 25)
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = unquote(SMTP.username or ""), unquote(SMTP.password or "")
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = os.environ.get("QUAKEAPP_MAIL_FROM", "quakeapp@localhost")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": "%(levelname)s %(name)s %(message)s",
            "timestamp": True,
        },
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": os.environ.get("QUAKEAPP_LOGS", "plain")}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "annotation": {"level": "INFO"},
        "modeling": {"level": "INFO"},
        "quakeapp": {"level": "INFO"},
        "django": {"level": "ERROR"},
    },
}
