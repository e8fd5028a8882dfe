"""For mypy, and for `python -m django makemigrations etatmajor --settings scripts.django_settings`."""

INSTALLED_APPS = ["etatmajor.store"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
