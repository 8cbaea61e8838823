"""Settings. All that an operator may change comes from TEWA_* environment variables."""

import re
from contextlib import suppress
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from tewa import __version__, paths
from tewa.core.errors import InputError
from tewa.site import state

django_stubs_ext.monkeypatch()
env = environ.Env()


def _positive(name: str, default: float) -> float:
    with suppress(ValueError):
        if 0 < (value := float(env.str(name, "") or default)) < 1e9:
            return value
    raise InputError("it must be a number above 0", source=name)


def _switch(name: str) -> bool:
    """A mistyped value must not turn a safeguard off."""
    word = env.str(name, "").strip().lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0", ""):
        raise InputError("it must be true or false", source=name)
    return word in ("true", "yes", "on", "1")


DATA_DIR = state.data_folder()
SECRET_KEY = state.secret_key(DATA_DIR)
DEBUG = False

# In the order of their dependencies, which is also the order in which shipped data is loaded.
TEWA_APPS = ["accounts", "audit", "jobs", "knowledge", "scenarios", "evaluations", "studies"]
INSTALLED_APPS = [
    "tewa.site",
    *(f"tewa.{app}" for app in TEWA_APPS),
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "tewa.site.middleware.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "tewa.site.middleware.ErrorPages",
    "axes.middleware.AxesMiddleware",
]
CSRF_FAILURE_VIEW = "tewa.site.views.csrf_failure"
ROOT_URLCONF = "tewa.site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [paths.TEMPLATES],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "tewa.accounts.roles.template_rights",
            ]
        },
    }
]
LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
USE_I18N = False

STATIC_URL = "/static/"
STATICFILES_DIRS = [paths.STATIC]
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.FileSystemFinder",
    "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "tewa.site.finders.PlotlyFinder",
]
WHITENOISE_USE_FINDERS = True

# Database and broker

DATABASES: dict[str, dict[str, Any]]
if env.str("TEWA_DATABASE_URL", ""):
    DATABASES = {"default": env.db_url("TEWA_DATABASE_URL")}
    if DATABASES["default"].get("ENGINE") != "django.db.backends.postgresql":
        raise InputError("it must begin with postgresql://", source="TEWA_DATABASE_URL")
    DATABASES["default"]["ENGINE"] = "tewa.site.postgresql"
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": state.private_file(DATA_DIR / "tewa.sqlite3"),
            "OPTIONS": {
                "init_command": "PRAGMA journal_mode=WAL",
                "timeout": 30,
                # A deferred transaction that turns to writing fails at once instead of waiting.
                "transaction_mode": "IMMEDIATE",
            },
        }
    }
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BROKER_URL = env.str("TEWA_BROKER_URL", "")
if BROKER_URL and not BROKER_URL.startswith("redis"):
    raise InputError("it must begin with redis:// or rediss://", source="TEWA_BROKER_URL")
JOB_HEARTBEAT_SECONDS = _positive("TEWA_JOB_HEARTBEAT_SECONDS", 2)
JOB_SILENCE_SECONDS = _positive("TEWA_JOB_SILENCE_SECONDS", 20)
JOB_TIME_LIMIT_SECONDS = _positive("TEWA_JOB_TIME_LIMIT_SECONDS", 3600)
JOB_ATTEMPTS = int(_positive("TEWA_JOB_ATTEMPTS", 4))
if JOB_SILENCE_SECONDS < 3 * JOB_HEARTBEAT_SECONDS:
    raise InputError("it must last at least three heartbeats", source="TEWA_JOB_SILENCE_SECONDS")

# Who may come in

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:login"
LOGIN_REDIRECT_URL = "home"
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "tewa.accounts.sign_ins.throttled_name"
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
TEWA_FOUR_EYES = _switch("TEWA_FOUR_EYES")

PUBLIC_URL = env.str("TEWA_PUBLIC_URL", "").rstrip("/")
TRUSTED_PROXY = env.str("TEWA_TRUSTED_PROXY", "127.0.0.1")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    if not re.fullmatch(r"https?://[^/]+", PUBLIC_URL):
        raise InputError("it must be like https://HOST, with no path", source="TEWA_PUBLIC_URL")
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_TLS = PUBLIC_URL.startswith("https://")
if BEHIND_TLS:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# A knowledge base is sent whole as JSON. Uploaded files do not count towards this.
DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "tewa.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": [
        "tewa.site.media.Json",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "tewa.site.pagination.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "tewa.site.responses.api_error",
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "tewa.site.media.Lenient",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "TEWA",
    "DESCRIPTION": "Threat evaluation for recorded and simulated air tracks.",
    "VERSION": __version__,
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "ENUM_NAME_OVERRIDES": {"StatusEnum": "tewa.jobs.models.Status"},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s [%(process)d] %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "tewa": {"level": "INFO"},
        "django": {"handlers": [], "level": "WARNING"},
        "axes": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
