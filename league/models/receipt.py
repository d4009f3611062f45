from datetime import timedelta
from typing import Any

from django.db import models
from django.utils import timezone

from league.models.history import Change

KEPT_FOR = timedelta(days=30)


class Receipt(models.Model):
    """That one form, or one call of the API, was saved. It is written in the same transaction."""

    token = models.UUIDField()
    # Digests: of the form's address and version, and of everything that was entered in it.
    form = models.CharField(max_length=64)
    entered = models.CharField(max_length=64)
    change = models.ForeignKey(Change, models.SET_NULL, null=True, related_name="+")
    next_page = models.TextField()
    link = models.TextField()
    answer = models.TextField(blank=True, default="")  # What the API said.
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint("token", "form", name="one_receipt")]

    def save(self, *args: Any, **kwargs: Any) -> None:
        Receipt.objects.filter(made_at__lt=timezone.now() - KEPT_FOR).delete()
        super().save(*args, **kwargs)
