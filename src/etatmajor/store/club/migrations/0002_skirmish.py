import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("club", "0001_initial"),
        ("etatmajor", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Skirmish",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("subject", models.TextField()),
                ("campaign", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="etatmajor.campaign")),
                ("work", models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to="club.work")),
            ],
        ),
    ]
