from contextlib import suppress
from datetime import date, time, timedelta
from typing import NamedTuple

from django.conf import settings
from django.core.validators import RegexValidator
from django.db import models
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from league.errors import Refused
from league.history import phrases
from league.models import Stored
from league.models.moments import this_night
from league.models.prepared import by_id
from leaguenight.club import links, palette
from leaguenight.club.house_rules import MOST_CHARACTERS
from leaguenight.club.links import Link

IDENTITY_CHANGED = phrases.Phrase(
    "club.changed", gettext_noop("Changed the league's name and look")
)
PRODUCT = "League Night"
# The colours of static/css/theme.css, for a league that has chosen none.
OUR_COLOUR, OUR_MASTHEAD = "#146349", "#0e3b2e"


def languages() -> list[tuple[str, str]]:
    """A function, so that a new language needs no migration."""
    return list(settings.LANGUAGES)


class NextNight(NamedTuple):
    day: date
    starts: time | None
    place: str
    is_tonight: bool


class Club(Stored):
    """One row, once an organizer has named the league. Every page shows it."""

    class Repeats(models.IntegerChoices):
        NEVER = 0, _("Just this once")
        WEEKLY = 7, _("Every week")
        FORTNIGHTLY = 14, _("Every two weeks")
        FOUR_WEEKLY = 28, _("Every four weeks")

    name = models.CharField(_("name"), max_length=60, blank=True)
    colour = models.CharField(
        _("colour"),
        max_length=7,
        blank=True,
        validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z", _("Give a colour such as #146349."))],
    )
    # Changes with the logo, so that a browser may keep it until then.
    logo_version = models.CharField(max_length=12, blank=True)
    night = models.DateField(_("next night"), null=True, blank=True)
    starts = models.TimeField(_("starts at"), null=True, blank=True)
    repeats = models.PositiveSmallIntegerField(_("repeats"), choices=Repeats, default=Repeats.NEVER)
    place = models.CharField(_("where"), max_length=100, blank=True)
    house_rules = models.TextField(_("house rules"), max_length=MOST_CHARACTERS, blank=True)
    links = models.TextField(_("links"), max_length=3000, blank=True)
    language = models.CharField(_("language"), max_length=10, choices=languages, default="en-gb")

    free_text = ("name", "place")
    long_text = ("house_rules", "links")

    class Meta:
        verbose_name = _("league")

    def __str__(self) -> str:
        return self.name or PRODUCT

    @classmethod
    def current(cls) -> "Club":
        return by_id(cls, 1) or cls(pk=1)

    @classmethod
    def stored_language(cls) -> str | None:
        return cls.objects.filter(pk=1).values_list("language", flat=True).first()

    def state(self) -> phrases.Fact:
        return phrases.text(text=str(self))

    def facts(self) -> object:
        return [getattr(self, field.name) for field in self._meta.concrete_fields]

    @property
    def masthead(self) -> str:
        return str(palette.light(self.colour).felt) if self.colour else OUR_MASTHEAD

    def _logo_url(self, shape: str) -> str:
        return f"{reverse('logo', args=[shape])}?v={self.logo_version}"

    @property
    def banner_url(self) -> str:
        return self._logo_url("banner")

    @property
    def icon_url(self) -> str:
        return self._logo_url("icon") if self.logo_version else static("icon.png")

    @property
    def next_night(self) -> NextNight | None:
        """It stays tonight's until the night is over, as pages do."""
        day, tonight = self.night, this_night()
        if day and day < tonight and self.repeats:
            day = tonight + timedelta(days=(day - tonight).days % self.repeats)
        if not day or day < tonight:
            return None
        return NextNight(day, self.starts, self.place, is_tonight=day == tonight)

    @property
    def shown_links(self) -> list[Link]:
        with suppress(Refused):  # A program may have stored anything.
            return links.read(self.links)
        return []


class StoredLogo(Stored):
    """One row at most. It is apart from `Club`, which every page reads."""

    banner = models.BinaryField()
    icon = models.BinaryField()
