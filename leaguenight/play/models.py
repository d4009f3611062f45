"""What lets a phone in. None of it is in a backup, so a restore ends every phone's access."""

import base64
import secrets
from datetime import date, datetime

from django.db import models
from django.db.models import Q, QuerySet
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from brackets.models import Bracket
from league.models import Entry, Member, Player, Season, Stored, Table, references, versions
from league.models.accounts import digest_of
from league.models.moments import night_of, this_night
from league.models.prepared import prepared

CODE_LENGTH = 16  # Of base 32, which is 80 bits.
RESEATED = gettext_noop("Your report was dropped, because who is playing has changed.")


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def _code(purpose: str, salt: str) -> str:
    signed = salted_hmac(purpose, salt, algorithm="sha256").digest()
    return base64.b32encode(signed).decode()[:CODE_LENGTH]


def _is_typed(code: str, typed: str) -> bool:
    """Letter case, spaces and dashes do not matter, and nor does 0 for O or 1 for I."""
    letters = "".join(filter(str.isalnum, typed[:100])).upper()
    return constant_time_compare(code, letters.translate(str.maketrans("018", "OIB")))


class PhoneAccess(Stored):
    """Lets players' phones into one night of a season, or of a bracket that stands alone."""

    season = models.ForeignKey(Season, models.CASCADE, null=True, related_name="phone_accesses")
    bracket = models.ForeignKey(Bracket, models.CASCADE, null=True, related_name="phone_accesses")
    night = models.DateField(default=this_night, db_index=True)
    # The code is made from this and the server's secret key, so the database alone gives no code.
    salt = models.CharField(max_length=32, default=new_secret)
    # The TV has its own, so that it goes on to show a code that replaces another.
    screen_salt = models.CharField(max_length=32, default=new_secret)
    is_ended = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint("season", "night", name="one_night_a_season"),
            models.UniqueConstraint("bracket", "night", name="one_night_a_bracket"),
        ]

    def __str__(self) -> str:
        return str(self.host)

    @property
    def host(self) -> Season | Bracket:
        host = self.season or self.bracket
        assert host
        return host

    def facts(self) -> object:
        return self.salt, self.is_ended

    @classmethod
    def live(cls) -> list["PhoneAccess"]:
        return [access for access in _accesses_on(this_night()) if access.is_live]

    @property
    def is_live(self) -> bool:
        is_closed = bool(self.season and self.season.is_closed)
        return self.night == this_night() and not (self.is_ended or is_closed)

    @property
    def code(self) -> str:
        return _code("tonight's code", self.salt)

    @property
    def screen_code(self) -> str:
        return _code("tonight's screen", self.screen_salt)

    @classmethod
    def with_code(cls, typed: str) -> "PhoneAccess | None":
        return next((access for access in cls.live() if _is_typed(access.code, typed)), None)

    @classmethod
    def with_screen_code(cls, typed: str) -> "PhoneAccess | None":
        """It may have ended."""
        tonight = _accesses_on(this_night())
        return next((access for access in tonight if _is_typed(access.screen_code, typed)), None)

    def brackets(self) -> QuerySet[Bracket]:
        """Those that its players may be in tonight, newest first. Some may be over."""
        if self.bracket_id:
            return Bracket.objects.filter(pk=self.bracket_id)
        ours = Q(season=self.season_id) | Q(counts_in=self.season_id)
        return Bracket.objects.filter(ours).order_by("-id")

    def running_brackets(self) -> list[Bracket]:
        """A season's, which each have their own choice of reporting."""
        unpaid = self.brackets().filter(table=None) if self.season_id else []
        return [bracket for bracket in unpaid if not bracket.tournament().is_over]


class Notice(models.TextChoices):
    """Why a phone's table, report or name went. None holds a name, so none needs anonymizing."""

    UNSEATED = "unseated", _("The organizer has changed the seats, so your earlier seat is gone.")
    CANCELLED = "cancelled", _("The organizer has cancelled the table that you were at.")
    VOIDED = "voided", _("The organizer has voided your table, so it gives no points.")
    ABANDONED = "abandoned", _("The organizer has abandoned your game, so it gives no points.")
    ENTERED = "entered", _("The organizer has entered the result, in place of your report.")
    OVERRULED = "overruled", _("The organizer has decided for another player's report.")
    DISCARDED = "discarded", _("The organizer has discarded your report. You can report again.")
    RESEATED = "reseated", _(RESEATED)
    GAME_DELETED = "game deleted", _("Your report was dropped, because its game was deleted.")
    NAME_MOVED = (
        "name moved",
        _("Another phone has your name now. If that is wrong, tell the organizer."),
    )
    NAME_RELEASED = "name released", _("The organizer has released your name from this phone.")
    NAME_DELETED = "name deleted", _("The name that this phone had is no longer in the league.")
    CODE_REPLACED = "code replaced", _("The organizer has replaced the code. Scan the new one.")
    NIGHT_ENDED = "night ended", _("The organizer has ended the night.")


def notice_tonight(notice: str, told_at: datetime | None) -> str:
    is_tonights = notice and told_at and night_of(told_at) == this_night()
    return str(Notice(notice).label) if is_tonights else ""


@prepared
def _accesses_on(night: date) -> QuerySet:
    return PhoneAccess.objects.filter(night=night).select_related("season", "bracket")


class Phone(Stored):
    """A browser that has been let in. Its cookie holds a secret, and this only the digest."""

    digest = models.CharField(max_length=64, unique=True)
    # It keeps its name from week to week, but acts only in the night that last let it in.
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="phones")
    let_into = models.ForeignKey(PhoneAccess, models.SET_NULL, null=True, related_name="phones")
    # A name that another phone holds, until the organizer answers.
    claims = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="claims")
    # Whether it was this phone that checked its player in tonight, which "not me" takes back.
    has_checked_in = models.BooleanField(default=False)
    # The player and the place in a season that it added, which "not me" takes back too.
    added_player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    # It may be gone: SET_NULL would name more members in one query than an old SQLite takes.
    added_member = models.ForeignKey(
        Member, models.DO_NOTHING, null=True, related_name="+", db_constraint=False
    )
    # The server's host name or IP address, to which alone the browser sends its cookie.
    address = models.TextField(default="")
    notice = models.CharField(max_length=20, default="")
    told_at = models.DateTimeField(null=True)

    cache_key = versions.ANY_WRITE

    @classmethod
    def with_secret(cls, secret: str) -> "Phone | None":
        return next(iter(_phones_with(digest_of(secret))), None) if secret else None

    @property
    def access(self) -> PhoneAccess | None:
        return self.let_into if self.let_into and self.let_into.is_live else None

    @property
    def tonights_notice(self) -> str:
        return notice_tonight(self.notice, self.told_at)


@prepared
def _phones_with(digest: str) -> QuerySet:
    related = Phone.objects.select_related("player", "let_into__season", "let_into__bracket")
    return related.filter(digest=digest)


class PersonalLink(Stored):
    """Lets one phone into a night as one player, once."""

    digest = models.CharField(max_length=64, unique=True)
    access = models.ForeignKey(PhoneAccess, models.CASCADE, related_name="links")
    player = models.ForeignKey(Player, models.CASCADE, related_name="personal_links")

    cache_key = versions.ANY_WRITE


class Tally(Stored):
    """How often something limited was done in a night: by one phone or, with none, by all."""

    access = models.ForeignKey(PhoneAccess, models.CASCADE, related_name="tallies")
    phone = models.ForeignKey(Phone, models.CASCADE, null=True, related_name="+")
    what = models.CharField(max_length=20)
    count = models.PositiveIntegerField(default=0)

    cache_key = versions.ANY_WRITE


class PlayerReport(Stored):
    """One player's word on a table, a match or a going out, while it waits. See `targets.py`."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    phone = models.ForeignKey(Phone, models.SET_NULL, null=True, related_name="+")
    table = models.ForeignKey(Table, models.CASCADE, null=True, related_name="reports")
    bracket = models.ForeignKey(Bracket, models.CASCADE, null=True, related_name="+")
    number = models.PositiveIntegerField(default=0)  # Of the bracket's match.
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")
    lineup = models.JSONField()
    says = models.JSONField(null=True)  # None disputes what the others say.

    cache_key = versions.ANY_WRITE

    class Meta:
        ordering = ["id"]


references.registered += [
    references.Reference(PlayerReport, is_use=False),
    references.Reference(Phone, is_use=False),
    references.Reference(Phone, "claims", is_use=False),
    references.Reference(Phone, "added_player", moves=False),
    references.Reference(PersonalLink, is_use=False),
]
