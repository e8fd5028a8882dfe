import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("etatmajor", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Person",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                ("name", models.CharField(max_length=40)),
                ("key", models.CharField(max_length=200, unique=True)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("language", models.CharField(default="en", max_length=2)),
                ("timezone", models.CharField(default="UTC", max_length=64)),
                ("is_admin", models.BooleanField(default=False)),
                ("calendar_token", models.CharField(max_length=64, unique=True)),
                ("api_token_hash", models.CharField(blank=True, db_index=True, max_length=64)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("by_mail", models.BooleanField()),
                ("address", models.TextField()),
                ("subject", models.TextField()),
                ("body", models.TextField()),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("due", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("role", models.CharField(max_length=10)),
                ("side", models.CharField(blank=True, max_length=40)),
                ("officer", models.CharField(blank=True, max_length=300)),
                ("front", models.CharField(blank=True, max_length=300)),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("expires", models.DateTimeField()),
                ("campaign", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="etatmajor.campaign")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("public", models.BooleanField(default=False)),
                ("anchor", models.DateTimeField(null=True)),
                ("timezone", models.CharField(default="UTC", max_length=64)),
                ("days", models.PositiveSmallIntegerField(default=14)),
                ("grace_minutes", models.PositiveSmallIntegerField(default=0)),
                ("automatic", models.BooleanField(default=False)),
                ("early", models.BooleanField(default=False)),
                ("paused", models.BooleanField(default=False)),
                ("turn", models.DateField(null=True)),
                ("deadline", models.DateTimeField(null=True)),
                ("reminded", models.BooleanField(default=False)),
                ("closed", models.BooleanField(default=False)),
                ("wake", models.DateTimeField(null=True)),
                ("told", models.PositiveIntegerField(default=0)),
                (
                    "campaign",
                    models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to="etatmajor.campaign"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.CharField(max_length=32, unique=True)),
                ("subject", models.TextField()),
                ("side", models.CharField(max_length=40)),
                ("is_screenshot", models.BooleanField()),
                ("name", models.CharField(blank=True, max_length=120)),
                ("password", models.CharField(blank=True, max_length=120)),
                ("content", models.BinaryField()),
                ("campaign", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="etatmajor.campaign")),
            ],
        ),
        migrations.CreateModel(
            name="Work",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=10)),
                ("name", models.CharField(max_length=80)),
                ("token", models.CharField(max_length=32, unique=True)),
                ("read_token", models.CharField(blank=True, db_index=True, max_length=32)),
                ("write_token", models.CharField(blank=True, db_index=True, max_length=32)),
                ("step", models.PositiveIntegerField(default=1)),
                ("version", models.PositiveIntegerField(default=1)),
                ("person", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name="Skirmish",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("subject", models.TextField()),
                ("campaign", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="etatmajor.campaign")),
                ("work", models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to="club.work")),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("role", models.CharField(max_length=10)),
                ("side", models.CharField(blank=True, max_length=40)),
                ("officer", models.CharField(blank=True, max_length=300)),
                ("front", models.CharField(blank=True, max_length=300)),
                ("ready_for", models.DateField(null=True)),
                ("unveiled_until", models.DateTimeField(null=True)),
                ("campaign", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="etatmajor.campaign")),
                ("person", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("campaign", "person"), name="one_seat_a_person")],
            },
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("side", models.CharField(max_length=40)),
                ("url", models.TextField()),
                ("language", models.CharField(max_length=2)),
                ("campaign", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="etatmajor.campaign")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("campaign", "side"), name="one_webhook_a_side")],
            },
        ),
        migrations.CreateModel(
            name="WorkFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                ("content", models.BinaryField()),
                ("work", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="club.work")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("work", "name"), name="one_file_a_name")],
            },
        ),
        migrations.CreateModel(
            name="WorkStep",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("content", models.BinaryField()),
                ("work", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="club.work")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("work", "number"), name="one_step_a_number")],
            },
        ),
    ]
