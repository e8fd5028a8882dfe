import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Campaign",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                ("key", models.CharField(max_length=400, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name="Blob",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
                ("compressed", models.BinaryField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, to="etatmajor.campaign"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("campaign", "digest"), name="one_blob_a_digest")],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("kind", models.CharField(max_length=40)),
                ("turn", models.DateField()),
                ("subject", models.TextField(blank=True)),
                ("body", models.TextField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, to="etatmajor.campaign"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["campaign", "turn"], name="entries_of_a_turn"),
                    models.Index(fields=["campaign", "kind"], name="entries_of_a_kind"),
                    models.Index(fields=["campaign", "subject"], name="entries_of_a_battle"),
                ],
                "constraints": [models.UniqueConstraint(fields=("campaign", "number"), name="one_entry_a_number")],
            },
        ),
    ]
