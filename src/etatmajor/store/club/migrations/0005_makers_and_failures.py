import re
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


def find_readers(apps: Any, editor: Any) -> None:
    """Give each waiting message its reader, by its address and its link. One whose reader was removed goes."""
    deliveries, seats, webhooks = (
        apps.get_model("club", name).objects.using(editor.connection.alias) for name in ("Delivery", "Seat", "Webhook")
    )
    for delivery in deliveries.all():
        delivery.queued = delivery.due
        if link := re.search(r"/c/(\d+)/$", delivery.body):
            if delivery.by_mail:
                delivery.seat = seats.filter(campaign=link[1], person__email=delivery.address).first()
            else:
                delivery.webhook = webhooks.filter(campaign=link[1], url=delivery.address).first()
        if link and not (delivery.seat_id or delivery.webhook_id):
            delivery.delete()
        else:
            delivery.save()
    if editor.connection.vendor == "postgresql":
        editor.connection.check_constraints()  # it alters no table whose checks are still pending


class Migration(migrations.Migration):
    dependencies = [
        ("club", "0004_uptime"),
    ]

    operations = [
        migrations.AddField(
            model_name="delivery",
            name="parts_sent",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="delivery",
            name="queued",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="delivery",
            name="seat",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to="club.seat"),
        ),
        migrations.AddField(
            model_name="delivery",
            name="taken",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="delivery",
            name="webhook",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to="club.webhook"),
        ),
        migrations.AddField(
            model_name="invitation",
            name="maker",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to="club.seat"),
        ),
        migrations.AddField(
            model_name="person",
            name="mail_failed",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="seat",
            name="inviter",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="webhook",
            name="delivered",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="webhook",
            name="failing",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="webhook",
            name="failures",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="webhook",
            name="maker",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to="club.seat"),
        ),
        migrations.AddField(
            model_name="webhook",
            name="stopped",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="work",
            name="person",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.RunPython(find_readers, migrations.RunPython.noop),
    ]
