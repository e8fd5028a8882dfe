from django.db import migrations


class Migration(migrations.Migration):
    """It changes no table. Release 1.0.0 cannot load the states stored since, and this makes it say so."""

    dependencies = [
        ("etatmajor", "0001_initial"),
    ]
