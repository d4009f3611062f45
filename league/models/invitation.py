from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class Invitation(models.Model):
    """A one-time link that makes an account or resets a password. Only its digest is kept."""

    class Kind(models.TextChoices):
        FIRST = "first", _("the first organizer")
        ORGANIZER = "organizer", _("an organizer")
        SCOREKEEPER = "scorekeeper", _("a scorekeeper")
        RESET = "reset", _("a new password")

    digest = models.CharField(max_length=64, unique=True)
    kind = models.CharField(max_length=12, choices=Kind)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True)
    made_by = models.CharField(max_length=150)
    expires_at = models.DateTimeField()
