"""Settings. What an operator may change comes from the environment: see docs/deployment.md."""

from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ

from moderation.environment import listed, read_environment, stored_secret_key
from moderation.logs import without_secrets
from spans_model.folders import data_folder

env = read_environment()
# In a wheel, the templates and static files lie inside the package.
_PACKAGE = Path(__file__).resolve().parent
PROJECT_DIR = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
DATA_DIR = data_folder()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

SECRET_KEY = env.secret_key or stored_secret_key(DATA_DIR)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *listed(env.allowed_hosts)]
SCORER_ADDRESS = env.scorer_address or str(DATA_DIR / "scorer.sock")
SCORING_THREADS = env.scoring_threads
FIRST_MODEL = env.first_model
CALLS_PER_MINUTE = env.calls_per_minute
WEBHOOK_NETWORKS = [ip_network(each, strict=False) for each in listed(env.webhook_networks)]
RETENTION_DAYS = env.retention_days

_IS_HTTPS = env.url.startswith("https://")
if env.url:
    ALLOWED_HOSTS.append(urlsplit(env.url).hostname or "")
    CSRF_TRUSTED_ORIGINS = [env.url.rstrip("/")]
if _IS_HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(env.url).netloc
    # Monitors reach these from inside, past the proxy.
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 86_400
# HSTS for subdomains, and preloading it, are for the domain's owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
ALLAUTH_TRUSTED_PROXY_COUNT = int(_IS_HTTPS) if env.proxies is None else env.proxies

INSTALLED_APPS = [
    "moderation",
    "workers",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django_filters",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "moderation.accounts.headers.content_security_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "moderation.uploads.middleware.refuse_oversized",
]
ROOT_URLCONF = "moderation.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PROJECT_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [PROJECT_DIR / "static"]
WHITENOISE_USE_FINDERS = True
TIME_ZONE = "UTC"
USE_I18N = False

if env.database_url:
    DATABASES = {"default": environ.Env.db_url_config(env.database_url)}
else:
    DATABASES = {
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "toxmark.sqlite3"}
    }
DATABASES["default"] |= {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["ENGINE"] = "moderation.sqlite"
    DATABASES["default"]["OPTIONS"] = {
        # An import touches index pages all over the file; rarer checkpoints copy each only once.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA wal_autocheckpoint=20000; "
        "PRAGMA journal_size_limit=100000000; PRAGMA secure_delete=ON",
        # A transaction takes the write lock as it starts, so it waits its turn and never fails
        # half way. This stands in for the row locks that SQLite lacks.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
MEDIA_ROOT = DATA_DIR / "files"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "moderation.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if env.s3_bucket:
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        # Past this size, a file that is being read waits on disk instead of in memory.
        "OPTIONS": {"bucket_name": env.s3_bucket, "max_memory_size": 2**23},
    }

AUTH_USER_MODEL = "moderation.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "moderation.accounts.adapters.Accounts"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
MFA_TOTP_ISSUER = "Toxmark"
MFA_TOTP_TOLERANCE = 1
SOCIALACCOUNT_ADAPTER = "moderation.accounts.adapters.SingleSignOn"
SINGLE_SIGN_ON = bool(env.oidc_issuer)
if SINGLE_SIGN_ON:
    INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
    _PROVIDER = {
        "provider_id": "sso",
        "client_id": env.oidc_client_id,
        "secret": env.oidc_client_secret,
        "settings": {"server_url": env.oidc_issuer.rstrip("/"), "oauth_pkce_enabled": True},
    }
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_PROVIDER]}}

# Room for the longest predict call with every character written as a JSON surrogate pair.
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 2**20
KNOX_TOKEN_MODEL = "knox.AuthToken"
REST_KNOX = {"TOKEN_TTL": None}
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "moderation.api.authentication.TokenAuthentication",
        # For the review page's script, and for links to downloads.
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_THROTTLE_CLASSES": ["moderation.api.authentication.PerToken"],
    "DEFAULT_PAGINATION_CLASS": "moderation.api.paging.OldestFirst",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    # An error may quote half a character, which only an escape can carry.
    "UNICODE_JSON": False,
    "URL_FORMAT_OVERRIDE": None,
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "EXCEPTION_HANDLER": "moderation.api.errors.api_error_response",
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Toxmark",
    "VERSION": "1",
    "DESCRIPTION": "Spans are [start, end) in Unicode code points of the text.",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "PATH_CONVERTER_OVERRIDES": {"id": int},
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["moderation.api.schema.add_errors"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}
# It holds only the counts of the limits on calls and sign-ins.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

CELERY_BROKER_URL = env.redis_url or "filesystem://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {}
if CELERY_BROKER_URL == "filesystem://localhost":
    CELERY_BROKER_TRANSPORT = "moderation.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(DATA_DIR / "broker"), "polling_interval": 0.05}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# No limit: an acknowledgement that fails would use up a worker's one slot for good. The solo
# pool fetches nothing while it runs a task, so no worker hoards messages.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"own": {"()": f"moderation.logs.{env.log_format.capitalize()}"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "own", "filters": ["secrets"]}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # A 503 is logged as an error, and health checks get one each until the model is loaded.
        "django.request": {"filters": ["not_unavailable"]},
        "workers": {"level": "INFO"},
        # It would repeat the message of a task's exception. `workers.tasks` logs those itself.
        "celery.app.trace": {"level": "CRITICAL"},
    },
    "filters": {
        "secrets": {"()": "django.utils.log.CallbackFilter", "callback": without_secrets},
        "not_unavailable": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: getattr(record, "status_code", None) != 503,
        },
    },
}
