"""Checking in, seating a night's rounds, and the address at which phones find the night."""

from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice, zip_longest

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league import guards
from league.actions.conflicts import as_stored
from league.errors import Refused
from league.history import events
from league.history.phrases import Fact, Phrase
from league.models import Member, Player, Result, Season, Table, Venue, bulk, log, writing
from league.models.moments import this_night, timed
from league.models.rows import TableRow
from league.models.table import TableQuerySet
from league.rules import seating
from league.rules.seating import Seating
from league.tonight import SeatingPlan, plan_of, presence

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
        player = as_stored(player)
        if player.merged_into_id:
            raise Refused(_("This player has just been merged. Choose them again."))
        if player.is_anonymous and state != "away":
            raise Refused(_("That name is no longer on the list. Choose again."))
        night, before = this_night(), presence(season, player.pk)
        if state == "away":
            season.check_ins.filter(night=night, player=player).delete()
        else:
            Member.objects.get_or_create(season=season, player=player)
            season.check_ins.update_or_create(
                night=night, player=player, defaults={"sits_out": state != "here"}
            )
        log(
            by,
            events.CHECKED_IN(season=season.mention()),
            before=events.presence[before](player=player.mention()),
            after=events.presence[state](player=player.mention()),
        )


def _seating(tables: TableQuerySet) -> Fact:
    return events.seating(
        tables=[table.state() for table in tables.with_seats().select_related("season")]
    )


def next_round(plan: SeatingPlan) -> datetime:
    """This minute, so that it can be typed again, but after everything played so far."""
    now = timezone.now()
    played = [t.played_at for t in plan.tables if t.played_at < now + timedelta(minutes=1)]
    adjustments = plan.season.adjustments.filter(night=plan.date, played_at__lte=now)
    played += adjustments.values_list("played_at", flat=True)
    return timed(max([now.replace(second=0), *(at + timedelta(seconds=1) for at in played)]))


def _open_table(season: Season, moment: datetime, label: str) -> Table:
    table = Table.starting(season, moment, label=label, status=Table.Status.OPEN)
    table.save()
    return table


def seat(plan: SeatingPlan, seated: Seating) -> TableQuerySet:
    """Opens a round, whose tables share one moment. Call under the write lock."""
    season, moment = plan.season, next_round(plan)
    for size in set(map(len, seated)):
        if problem := season.seats_problem(size):
            raise Refused(problem)
    labels = list(islice(plan.free_labels(), len(seated)))
    first = _open_table(season, moment, labels[0])  # Its signal speaks for the whole round.
    shared = {name: getattr(first, name) for name in ("played_at", "night", "multiplier", "status")}
    bulk.insert([Table(season=season, label=label, **shared) for label in labels[1:]])
    tables = Table.objects.filter(season=season, played_at=moment, pk__gte=first.pk)
    seats = zip(tables.values_list("id", flat=True), seated, strict=True)
    bulk.insert([Result(table_id=pk, player_id=one) for pk, players in seats for one in players])
    return tables


def open_round(season: Season, tables: Seating, *, by: str) -> None:
    with writing():
        plan, players = plan_of(season), [player for table in tables for player in table]
        if not players or len(set(players)) < len(players) or set(players) - set(plan.free):
            raise Refused(
                _("Someone else has changed the check-in, or seated these players. Shuffle again.")
            )
        made = seat(plan, tables)
        log(by, events.ROUND_SEATED(season=season.mention()), after=_seating(made))


def remember_method(season: Season, method: str) -> None:
    with writing():
        stored = as_stored(season)
        if stored.seating_method != method:
            stored.seating_method = method
            stored.save()


def _plan_to_change(season: Season) -> SeatingPlan:
    return replace(plan_of(season), fixed=set(guards.ask(guards.reseating, season)))


def _reseat(
    plan: SeatingPlan, rows: list[TableRow], after: Seating, event: Phrase, by: str
) -> None:
    stored = Table.objects.filter(pk__in=[row.pk for row in rows])
    tables = list(stored.with_seats())
    before, moment = _seating(stored), tables[0].played_at
    labels = plan.free_labels(moment)
    changed: list[int] = []
    # A seat moves with its player, so that undoing a merge still finds it.
    seats = {seat.player_id: seat for table in tables for seat in table.seats}
    for table, players in zip_longest(tables, after):
        table = table or _open_table(plan.season, moment, next(labels))
        for player in players or ():
            seat = seats.pop(player, None) or Result(player_id=player)
            if seat.table_id != table.pk:
                seat.table = table
                seat.save()
        changed += [table.pk] if players else []
    for seat in seats.values():
        seat.delete()
    for table in tables:
        if table.pk not in changed:
            table.delete()
    now = Table.objects.filter(pk__in=changed)
    log(by, event(season=plan.season.mention()), before=before, after=_seating(now))


def rearrange(season: Season, version: str, *, by: str) -> bool:
    """Carries out the rearrangement that was shown. False if none is needed any more."""
    with writing():
        plan = _plan_to_change(season)
        if not (proposals := plan.rearrangements()):
            return False
        if not (shown := next((one for one in proposals if one.version == version), None)):
            raise Refused(_("The tables or the check-in have changed. Look at the seats again."))
        _reseat(plan, shown.tables, shown.after, events.SEATS_CHANGED, by)
        return True


def _seats_changed() -> Refused:
    return Refused(_("The seats have changed since this page was drawn. Look at them again."))


def swap(season: Season, one: int, other: int, version: str, *, by: str) -> None:
    """`version` is the seating that was shown, so that a double tap does not swap them back."""
    with writing():
        plan = _plan_to_change(season)
        here = {*plan.unseated, *(player for table in plan.seated for player in table)}
        if version != repr(plan.seated) or not {one, other} <= here:
            raise _seats_changed()
        after = seating.swapped(plan.seated, one, other)
        if list(map(set, after)) == list(map(set, plan.seated)):
            raise Refused(_("That swap moves nobody. Choose two who are not at the same table."))
        _reseat(plan, plan.round, after, events.PLAYERS_SWAPPED, by)


def seat_stand_in(season: Season, leaver: int, stand_in: int, version: str, *, by: str) -> None:
    """Gives a leaver's seat to anyone who is free, even one who has played in this round."""
    with writing():
        plan = _plan_to_change(season)
        theirs = next((one for one in plan.rearrangements() if leaver in one.leavers), None)
        if not theirs or version != repr(theirs.before) or stand_in not in plan.free:
            raise _seats_changed()
        after = seating.swapped(theirs.before, leaver, stand_in)
        _reseat(plan, theirs.tables, after, events.STOOD_IN, by)


def choose_address(address: str, *, by: str) -> None:
    """An empty address leaves the choice to the machine."""
    with writing():
        venue = Venue.current()
        before = venue.state()
        venue.address = address
        venue.save()
        log(by, events.ADDRESS_CHOSEN(), venue, before=before, after=venue.state())
