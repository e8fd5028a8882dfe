"""Django's settings, from the environment. See docs/hosting-reference.md."""

import importlib.util
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from etatmajor.core import InputError, Message, refusal
from etatmajor.formats.output import unwritable, write_files
from etatmajor.store.database import SECRET_KEY_FILE, connected, data_folder, database_settings, migrate
from etatmajor.web.common.logs import logging_settings

HERE = Path(__file__).parent


def start(url: str, **changes: object) -> None:
    """Set Django up, and bring the database up to date. ETATMAJOR_URL comes before `url`."""
    from django.conf import settings

    given = os.environ.get("ETATMAJOR_SECRET_KEY", "")
    if first := not settings.configured:
        configure((os.environ.get("ETATMAJOR_URL") or url).rstrip("/"), given)
    for name, value in changes.items():
        setattr(settings, name, value)
    with connected():
        migrate()
    # The file also shows that a site has had a database. So it is made only now, and even if it is not used.
    if first and given:
        with suppress(InputError):
            _kept_secret()
    elif first:
        settings.SECRET_KEY = _kept_secret()


def _kept_secret() -> str:
    path = data_folder() / SECRET_KEY_FILE
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            draft = path.with_name(f"secret-key.{os.getpid()}")
            draft.touch(0o600)
            write_files({draft: secrets.token_urlsafe(50)})
            with suppress(FileExistsError):  # of two servers that start at once, the first wins
                draft.rename(path) if os.name == "nt" else path.hardlink_to(draft)
            draft.unlink(missing_ok=True)
        return path.read_text(encoding="ascii").strip()
    except OSError as error:
        raise unwritable(path, error) from None


def configure(url: str, secret_key: str) -> None:
    import django
    from django.conf import settings

    if not re.fullmatch(r"https?://([\w.-]+|\[[0-9A-Fa-f:]+\])(:[0-9]{1,5})?", url):
        raise refusal(Message("expected an address such as https://campaign.example.org"), "ETATMAJOR_URL")
    address = urlsplit(url)
    host = re.sub(r":\d+$", "", address.netloc).lower()
    leaflet = importlib.util.find_spec("leaflet")  # only its scripts are used, so it is not imported
    assert leaflet and leaflet.origin
    settings.configure(
        SECRET_KEY=secret_key,
        SITE_URL=url,
        SIGN_IN_LINKS={},
        SOLO_ONLY=False,  # under `etatmajor play`, which has no accounts to show
        WEBHOOK_SERVICES=os.environ.get("ETATMAJOR_WEBHOOKS", "discord").replace(",", " ").split(),
        ALLOWED_HOSTS=[host, "localhost", "127.0.0.1", "[::1]"],
        CSRF_TRUSTED_ORIGINS=[url],
        CSRF_FAILURE_VIEW="etatmajor.web.accounts.sessions.stale_form",
        ROOT_URLCONF="etatmajor.web.urls",
        DATABASES={"default": database_settings()},
        TIME_ZONE="UTC",
        INSTALLED_APPS=[
            "django.contrib.auth",
            "django.contrib.contenttypes",
            "django.contrib.sessions",
            "django.contrib.staticfiles",
            "axes",
            "etatmajor.store",
            "etatmajor.store.club",
        ],
        MIDDLEWARE=[
            "django.middleware.security.SecurityMiddleware",
            "etatmajor.web.common.static_files.StaticFiles",
            "etatmajor.web.common.once.KeepReplies",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "django.middleware.clickjacking.XFrameOptionsMiddleware",
            "etatmajor.web.common.middleware.Site",
            "etatmajor.web.accounts.sessions.EndedSessions",
            "etatmajor.web.common.alphabets.warn_of_missing_letters",
            "axes.middleware.AxesMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "etatmajor.web.common.alphabets.Templates",
                "DIRS": [HERE / "templates"],
                "OPTIONS": {
                    "builtins": [
                        "etatmajor.web.common.tags",
                        "etatmajor.web.campaign.tags",
                        "django.templatetags.static",
                    ],
                    "context_processors": [
                        "django.template.context_processors.request",
                        "django.contrib.messages.context_processors.messages",
                    ],
                },
            }
        ],
        STATIC_URL="/static/",
        STATICFILES_DIRS=[HERE / "static", Path(leaflet.origin).parent / "static"],
        WHITENOISE_USE_FINDERS=True,
        DATA_UPLOAD_MAX_MEMORY_SIZE=2 * 2**20,
        DATA_UPLOAD_MAX_NUMBER_FILES=3,
        FILE_UPLOAD_HANDLERS=[
            "django.core.files.uploadhandler.MemoryFileUploadHandler",
            "etatmajor.web.request_limits.NamelessUploads",
        ],
        FILES_MEGABYTES=_files_megabytes(),
        LOGGING=logging_settings(),
        **_sign_in(),
        **(_over_tls(address.netloc) if address.scheme == "https" else {}),
        **_mail(host),
    )
    django.setup()


def _files_megabytes() -> int:
    given = os.environ.get("ETATMAJOR_FILES_MB", "").strip() or "2000"
    if not re.fullmatch(r"[0-9]{1,9}", given):
        raise refusal(Message("expected a whole number of megabytes, such as 2000"), "ETATMAJOR_FILES_MB")
    return int(given)


def _sign_in() -> dict[str, Any]:
    checks = ("MinimumLengthValidator", "CommonPasswordValidator")
    return {
        "AUTH_USER_MODEL": "club.Person",
        "LOGIN_URL": "/sign-in/",
        "AUTH_PASSWORD_VALIDATORS": [{"NAME": f"django.contrib.auth.password_validation.{name}"} for name in checks],
        "AUTHENTICATION_BACKENDS": ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"],
        "SESSION_COOKIE_AGE": 90 * 24 * 3600,  # a turn takes two weeks
        # By name and address together, so that one person's typing does not lock out a club.
        "AXES_LOCKOUT_PARAMETERS": [["username", "ip_address"]],
        "AXES_USERNAME_FORM_FIELD": "username",
        "AXES_FAILURE_LIMIT": 5,
        "AXES_COOLOFF_TIME": 0.25,
        "AXES_RESET_ON_SUCCESS": True,
        "AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT": False,
        "AXES_DISABLE_ACCESS_LOG": True,
        "AXES_SENSITIVE_PARAMETERS": ["password"],
        "AXES_LOCKOUT_CALLABLE": "etatmajor.web.common.errors.locked_out",
    }


def _over_tls(host: str) -> dict[str, Any]:
    return {
        "SESSION_COOKIE_SECURE": True,
        "CSRF_COOKIE_SECURE": True,
        "SECURE_SSL_REDIRECT": True,
        "SECURE_SSL_HOST": host,
        "SECURE_REDIRECT_EXEMPT": ["^health$"],  # a monitor may ask the process itself
        "SECURE_HSTS_SECONDS": 365 * 24 * 3600,
        "SECURE_HSTS_INCLUDE_SUBDOMAINS": True,
        "SECURE_HSTS_PRELOAD": True,
    }


def _mail(host: str) -> dict[str, Any]:
    ports = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
    try:
        server = urlsplit(os.environ.get("ETATMAJOR_MAIL_URL", ""))
        port = server.port or ports[server.scheme] if server.geturl() else 0
    except (KeyError, ValueError):
        raise refusal(Message("expected smtp+tls://user:password@host"), "ETATMAJOR_MAIL_URL") from None
    return {
        "EMAIL_HOST": server.hostname or "",
        "EMAIL_PORT": port,
        "EMAIL_HOST_USER": unquote(server.username or ""),
        "EMAIL_HOST_PASSWORD": unquote(server.password or ""),
        "EMAIL_USE_TLS": server.scheme == "smtp+tls",
        "EMAIL_USE_SSL": server.scheme == "smtps",
        "EMAIL_TIMEOUT": 20,
        "DEFAULT_FROM_EMAIL": os.environ.get("ETATMAJOR_MAIL_FROM", f"etatmajor@{host}"),
    }
