"""The one settings file. docs/hosting.md lists the environment variables that drive it."""

import os
import socket
from datetime import timedelta
from urllib.parse import urlsplit

from leaguenight import environment

DATA_DIR = environment.data_dir()
SECRET_KEY = environment.secret_key(DATA_DIR)
DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DEBUG = os.environ.get("LEAGUENIGHT_DEBUG") == "1"
TIME_ZONE = environment.time_zone()
LANGUAGE_CODE = "en-gb"
# Each under its own name, so that those who read it can find it.
LANGUAGES = [
    ("en-gb", "English"),
    ("de", "Deutsch"),
    ("pt-br", "Português (Brasil)"),
    ("ja", "日本語"),
]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600

INSTALLED_APPS = [
    "leaguenight",
    "leaguenight.chat",
    "leaguenight.club",
    "leaguenight.keys",
    "leaguenight.play",
    "league",
    "brackets",
    "django.contrib.admin.apps.SimpleAdminConfig",  # urls.py loads it, so a command need not.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "crispy_bootstrap5",
    "crispy_forms",
    "django_htmx",
    "template_partials",
]

MIDDLEWARE = [
    "leaguenight.api.errors.errors_in_json",
    "leaguenight.server.language.ChoosesLanguage",
    "leaguenight.server.middleware.refuse_strange_requests",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "leaguenight.server.assets.ServeAssets",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "leaguenight.server.sessions.RenewingSessions",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "leaguenight.server.middleware.ExplainFaults",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "leaguenight.urls"
WSGI_APPLICATION = "leaguenight.wsgi.application"

# The wheel carries templates/ and static/ inside the package.
ASSETS = environment.PACKAGE.parent if environment.IN_CLONE else environment.PACKAGE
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
                "league.web.access.role",
                "leaguenight.club.views.look.club",
            ],
        },
    }
]
CRISPY_ALLOWED_TEMPLATE_PACKS = CRISPY_TEMPLATE_PACK = "bootstrap5"
PHONES_PATH = "/play/"
MESSAGE_STORAGE = "leaguenight.server.sessions.message_storage"
MESSAGE_TAGS = {40: "danger"}  # Bootstrap's word for an error.

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True  # So that there is no collectstatic step.
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "leaguenight.server.assets.HashedAddresses"},
}

# Signing in

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "organize"
LOGOUT_REDIRECT_URL = "home"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
# A whole venue shares one address, so one person's typos must not lock out the rest.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"
AXES_CLIENT_IP_CALLABLE = "leaguenight.server.middleware.client_address"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

# Waiting

# For the next bytes of a form that has begun to arrive.
SILENCE_SECONDS = 30
# A form waits for a thread, and then for the write lock. Together these must be less than the 20
# seconds after which its page gives up. A command waits longer.
THREAD_WAIT_SECONDS = 6
LOCK_WAIT_SECONDS = 12
# Between two heartbeats on a live page's stream. static/js/live.js gives up after missing two.
HEARTBEAT_SECONDS = 5
# Between two looks at whether the daily backup is due.
BACKUP_CHECK_SECONDS = 10

# Addresses

PUBLIC_URL = environment.public_url()
# A laptop's address changes with the network, and ALLOWED_HOSTS cannot say "any IP address".
# refuse_strange_requests allows those and HOST_NAMES, and nothing else.
ALLOWED_HOSTS = ["*"]
HOST_NAMES = [".localhost", socket.gethostname(), socket.gethostname().split(".")[0] + ".local"]
if PUBLIC_URL:
    HOST_NAMES.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

BEHIND_HTTPS_PROXY = PUBLIC_URL.startswith("https://")
if BEHIND_HTTPS_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
else:
    # Browsers log an error for this header on a venue's plain HTTP.
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],  # Bootstrap draws its ticks and arrows as data: URLs.
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
CSRF_FAILURE_VIEW = "leaguenight.server.error_pages.expired_form"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 30_000  # The admin's form for a table of 1,024.

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler", "level": "ERROR"}},
    "root": {"handlers": ["stderr"]},
}
