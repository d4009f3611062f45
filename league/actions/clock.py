"""Setting a round's length, and running its clock."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.actions.conflicts import as_stored
from league.errors import Refused
from league.history.phrases import Phrase
from league.models import RoundClock, Season, Table, log, writing
from league.models.moments import this_night

SET = Phrase("clock.set", gettext_noop("Set a round in %(season)s to %(minutes)s min"))
REMOVED = Phrase("clock.removed", gettext_noop("Took the round clock out of %(season)s"))
STARTED = Phrase("clock.started", gettext_noop("Started the round clock in %(season)s"))
PAUSED = Phrase("clock.paused", gettext_noop("Paused the round clock in %(season)s"))
RESET = Phrase("clock.reset", gettext_noop("Reset the round clock in %(season)s"))


def set_length(season: Season, minutes: int | None, *, by: str) -> None:
    """None takes the clock away. A round that is being timed gains or loses the difference."""
    with writing():
        as_stored(season).require_open()
        clock = RoundClock.of(season)
        if not minutes:
            if clock:
                clock.delete()
                log(by, REMOVED(season=season.mention()), season)
            return
        if clock and clock.minutes == minutes:
            return
        clock = clock or RoundClock(season=season, minutes=minutes)
        added = timedelta(minutes=minutes) - clock.length
        if clock.ends_at:
            clock.ends_at += added
        if clock.paused_with is not None:
            clock.paused_with = max(clock.paused_with + added, timedelta())
        clock.minutes = minutes
        clock.save()
        log(by, SET(season=season.mention(), minutes=minutes), clock)


def _clock_of(season: Season) -> RoundClock:
    as_stored(season).require_open()
    if not (clock := RoundClock.of(season)):
        raise Refused(_("This season has no round clock now. Set a round's length first."))
    return clock


def start(season: Season, *, by: str) -> None:
    """It goes on from where it was paused. One that is running is left to run."""
    with writing():
        clock = _clock_of(season)
        face = clock.face()
        if face.ends_at:
            return
        if not face.is_paused:
            playing = season.tables.filter(night=this_night(), status=Table.Status.OPEN)
            clock.night = this_night()
            clock.round_at = playing.values_list("played_at", flat=True).last()
        clock.ends_at, clock.paused_with = timezone.now() + face.left, None
        clock.save()
        log(by, STARTED(season=season.mention()), clock)


def pause(season: Season, *, by: str) -> None:
    with writing():
        clock = _clock_of(season)
        if ends_at := clock.face().ends_at:
            clock.ends_at, clock.paused_with = None, max(ends_at - timezone.now(), timedelta())
            clock.save()
            log(by, PAUSED(season=season.mention()), clock)


def reset(season: Season, *, by: str) -> None:
    with writing():
        clock = _clock_of(season)
        if clock.night:
            clock.night = clock.round_at = clock.ends_at = clock.paused_with = None
            clock.save()
            log(by, RESET(season=season.mention()), clock)
