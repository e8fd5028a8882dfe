from django.apps import AppConfig


class Club(AppConfig):
    name = "etatmajor.store.club"
    default_auto_field = "django.db.models.BigAutoField"
