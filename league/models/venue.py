from django.db import models
from django.utils.translation import gettext_lazy as _

from league.history import events, phrases
from league.models.base import Stored


class Venue(Stored):
    """One row, once an organizer has chosen which of the machine's addresses phones should open."""

    address = models.CharField(max_length=15, blank=True)

    class Meta:
        verbose_name = _("address")

    @classmethod
    def current(cls) -> "Venue":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    def state(self) -> phrases.Fact:
        return phrases.text(text=self.address) if self.address else events.automatic_address()
