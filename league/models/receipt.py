from django.db import models
from django.utils import timezone

from league.models.history import Change


class Receipt(models.Model):
    """That one drawing of a form was saved. It is written in the same transaction as the save."""

    token = models.UUIDField()
    # Digests: of the form's address and version, and of everything that was entered in it.
    form = models.CharField(max_length=64)
    entered = models.CharField(max_length=64)
    change = models.ForeignKey(Change, models.SET_NULL, null=True, related_name="+")
    next_page = models.TextField()
    link = models.TextField()
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint("token", "form", name="one_receipt")]
