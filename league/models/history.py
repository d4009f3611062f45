from django.db import models
from django.utils import timezone


class Change(models.Model):
    """One line of the history. It is all words, so that it outlives what it speaks of."""

    made_at = models.DateTimeField("when", default=timezone.now)
    who = models.CharField(max_length=150)
    what = models.TextField()
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.what


def record(who: str, what: str, before: str = "", after: str = "") -> None:
    """Logs a change. A save that left everything as it was is none."""
    if not before or before != after:
        Change.objects.create(who=who, what=what, before=before, after=after)
