"""Checking in, and seating a night's rounds."""

from itertools import zip_longest
from uuid import UUID

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league import events, seating
from league.actions.conflicts import as_stored
from league.actions.tonight import RECENT_NIGHTS as RECENT_NIGHTS
from league.actions.tonight import REGULARS_OVER as REGULARS_OVER
from league.actions.tonight import Night as Night
from league.actions.tonight import Rearrangement as Rearrangement
from league.actions.tonight import at_hand as at_hand
from league.errors import Refused
from league.models import Member, Player, Season, Table, log, writing
from league.phrases import Fact, Phrase
from league.seating import Seating

METHODS = {
    "balanced": gettext_noop("Balanced"),
    "rank": gettext_noop("By rank"),
    "random": gettext_noop("At random"),
}
# With no stakes to even out, balancing only keeps apart those who have met.
METHODS_WITHOUT_STAKES = METHODS | {"balanced": gettext_noop("New opponents")}


def check_in(season: Season, player: Player, state: str, *, by: str) -> None:
    """`state` is `here`, `sitting out` or `away`."""
    with writing():
        as_stored(season).require_open()
        if as_stored(player).merged_into_id:
            raise Refused(_("This player has just been merged. Choose them again."))
        night = Night(season)
        sits_out = night.check_ins.filter(player=player).values_list("sits_out", flat=True).first()
        before = {None: "away", False: "here", True: "sitting out"}[sits_out]
        if state == "away":
            season.check_ins.filter(night=night.date, player=player).delete()
        else:
            Member.objects.get_or_create(season=season, player=player)
            season.check_ins.update_or_create(
                night=night.date, player=player, defaults={"sits_out": state != "here"}
            )
        log(
            by,
            events.CHECKED_IN(season=season.mention()),
            before=events.presence[before](player=player.mention()),
            after=events.presence[state](player=player.mention()),
        )


def _seating(tables: list[Table]) -> Fact:
    return events.seating(tables=[table.state() for table in tables])


def _seat(table: Table, players: list[int]) -> None:
    table.results.exclude(player__in=players).delete()
    for player in players:
        table.results.get_or_create(player_id=player)


def open_round(season: Season, tables: Seating, token: UUID, *, by: str) -> None:
    """Seats a round, whose tables share one moment. The same token again does nothing."""
    with writing():
        if season.tables.filter(token=token).exists():
            return
        night, players = Night(season), [player for table in tables for player in table]
        if not players or len(set(players)) < len(players) or set(players) - set(night.free):
            raise Refused(
                _("Someone else has changed the check-in, or seated these players. Shuffle again.")
            )
        moment = night.next_round()
        made: list[Table] = []
        for seated, label in zip(tables, night.free_labels(), strict=False):
            if problem := season.seats_problem(len(seated)):
                raise Refused(problem)
            table = season.tables.create(
                played_at=moment,
                label=label,
                status=Table.Status.OPEN,
                token=None if made else token,
            )
            _seat(table, seated)
            made.append(table)
        log(by, events.ROUND_SEATED(season=season.mention()), after=_seating(made))


def _reseat(night: Night, tables: list[Table], after: Seating, event: Phrase, by: str) -> None:
    before, moment = _seating(tables), tables[0].played_at
    labels, changed = night.free_labels(moment), []
    for table, players in zip_longest(tables, after):
        if not table:
            table = night.season.tables.create(
                played_at=moment, label=next(labels), status=Table.Status.OPEN
            )
        if players:
            _seat(table, players)
            changed.append(table.pk)
        else:
            table.delete()
    now = night.season.tables.filter(pk__in=changed)
    log(by, event(season=night.season.mention()), before=before, after=_seating(list(now)))


def rearrange(season: Season, version: str, *, by: str) -> bool:
    """Carries out the rearrangement that was shown. False if none is needed any more."""
    with writing():
        night = Night(season)
        if not (proposals := night.rearrangements()):
            return False
        if not (shown := next((one for one in proposals if one.version == version), None)):
            raise Refused(_("The tables or the check-in have changed. Look at the seats again."))
        _reseat(night, shown.tables, shown.after, events.SEATS_CHANGED, by)
        return True


def _seats_changed() -> Refused:
    return Refused(_("The seats have changed since this page was drawn. Look at them again."))


def swap(season: Season, one: int, other: int, version: str, *, by: str) -> None:
    """`version` is the seating that was shown, so that a double tap does not swap them back."""
    with writing():
        night = Night(season)
        here = {*night.unseated, *(player for table in night.seated for player in table)}
        if version != repr(night.seated) or not {one, other} <= here:
            raise _seats_changed()
        after = seating.swapped(night.seated, one, other)
        if list(map(set, after)) == list(map(set, night.seated)):
            raise Refused(_("That swap moves nobody. Choose two who are not at the same table."))
        _reseat(night, night.round, after, events.PLAYERS_SWAPPED, by)


def seat_stand_in(season: Season, leaver: int, stand_in: int, version: str, *, by: str) -> None:
    """Gives a leaver's seat to anyone who is free, even one who has played in this round."""
    with writing():
        night = Night(season)
        theirs = next((one for one in night.rearrangements() if leaver in one.leavers), None)
        if not theirs or version != repr(theirs.before) or stand_in not in night.free:
            raise _seats_changed()
        after = seating.swapped(theirs.before, leaver, stand_in)
        _reseat(night, theirs.tables, after, events.STOOD_IN, by)
