from django.apps import AppConfig


class Store(AppConfig):
    name = "etatmajor.store"
    label = "etatmajor"
    default_auto_field = "django.db.models.BigAutoField"
