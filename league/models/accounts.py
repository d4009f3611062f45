"""What an account may do. Each role can do all that those before it can."""

import hashlib
from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.IntegerChoices):
    VISITOR = 0, _("No role")
    SCOREKEEPER = 1, _("Scorekeeper")
    ORGANIZER = 2, _("Organizer")

    @property
    def keeps_score(self) -> bool:
        """May read what is private, check in, seat and report."""
        return self >= Role.SCOREKEEPER

    @property
    def organizes(self) -> bool:
        return self >= Role.ORGANIZER


class Scorekeeper(models.Model):
    """Gives an account that role. An organizer's mark is Django's own, which the admin reads."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)


def role_of(user: Any) -> Role:
    if user.is_superuser:
        return Role.ORGANIZER
    return Role.SCOREKEEPER if hasattr(user, "scorekeeper") else Role.VISITOR


def digest_of(secret: str) -> str:
    """What is stored in a secret's place."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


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
