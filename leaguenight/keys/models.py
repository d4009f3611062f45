"""No backup holds these, so a restore cannot bring a revoked key back."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_noop

from league.history import phrases
from league.models import Change

KEY_MADE = phrases.Phrase("key.made", gettext_noop("Made an API key"))
KEY_REVOKED = phrases.Phrase("key.revoked", gettext_noop("Revoked an API key"))
LONGEST_NAME = 60


class ApiKey(models.Model):
    """Only its digest is kept. Revoking it deletes it."""

    name = models.CharField(max_length=LONGEST_NAME)
    digest = models.CharField(max_length=64, unique=True)
    made_by = models.CharField(max_length=150)
    made_at = models.DateTimeField(default=timezone.now)
    wrote_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def mention(self) -> phrases.Fact:
        return phrases.text(text=self.name)

    @property
    def maker(self) -> str:
        """In the reader's language, if it is the command line."""
        return Change(who=self.made_by).actor

    @property
    def actor(self) -> str:
        """What the history calls it. With its space, it is no account's name."""
        return f"API: {self.name}"
