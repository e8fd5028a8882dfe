"""The tables. What they hold is described in docs/campaign-journal.md."""

from django.db import models


class Campaign(models.Model):
    name = models.CharField(max_length=80)
    key = models.CharField(max_length=400, unique=True)  # the name without case or accents


class Entry(models.Model):
    """Never changed or deleted. `body` is the entry; the other columns repeat parts of it, for queries."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, db_index=False)
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=40)
    turn = models.DateField()
    subject = models.TextField(blank=True)
    body = models.TextField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["campaign", "number"], name="one_entry_a_number"),)
        indexes = (
            models.Index(fields=["campaign", "turn"], name="entries_of_a_turn"),
            models.Index(fields=["campaign", "kind"], name="entries_of_a_kind"),
            models.Index(fields=["campaign", "subject"], name="entries_of_a_battle"),
        )


class Blob(models.Model):
    """A position, an outcome, a map or a secret, kept once under its SHA-256."""

    campaign = models.ForeignKey(Campaign, models.PROTECT, db_index=False)
    digest = models.CharField(max_length=64)
    compressed = models.BinaryField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["campaign", "digest"], name="one_blob_a_digest"),)
