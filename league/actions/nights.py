"""Checking in, seating a night's rounds, and the address at which phones find the night."""

from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain, islice, zip_longest

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league import guards
from league.actions import byes, dealing
from league.actions.conflicts import as_stored
from league.errors import Refused
from league.history import events
from league.history.phrases import Fact, Phrase
from league.models import Member, Player, Result, Season, Table, Venue, bulk, log, writing
from league.models.moments import this_night, timed
from league.models.rows import TableRow
from league.models.table import TableQuerySet
from league.rules import seating
from league.rules.seating import Seating, Sides
from league.tonight import SeatingPlan, plan_of, presence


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


def _seats_at(table: list[int], side_size: int) -> dict[int, dict[str, int | None]]:
    """The `seat` and the `side` of each player's result."""
    sides = seating.sides_at(table, side_size) if side_size > 1 else []
    side_of = {player: number for number, side in enumerate(sides, 1) for player in side}
    return {p: {"seat": seat, "side": side_of.get(p)} for seat, p in enumerate(table, 1)}


def require_whole_sides(season: Season, seats: int) -> None:
    if seats % season.side_size or seats == season.side_size:
        message = _(
            "A table needs two or more whole sides of %(size)s, and this one has %(seats)s."
        )
        raise Refused(message % {"size": season.side_size, "seats": seats})


def seat(plan: SeatingPlan, seated: Seating, *, by: str) -> TableQuerySet:
    """Opens a round, whose tables share one moment. Call under the write lock.

    If it is only for those who were left out of a round with byes, they join that round.
    """
    season, players = plan.season, set(chain(*seated))
    for size in set(map(len, seated)):
        if problem := season.seats_problem(size):
            raise Refused(problem)
        require_whole_sides(season, size)
    joins = bool(plan.byes) and players.issubset(plan.unseated)
    moment = plan.in_play[-1].played_at if joins else next_round(plan)
    labels = list(islice(plan.free_labels(moment), len(seated)))
    first = _open_table(season, moment, labels[0])  # Its signal speaks for the whole round.
    shared = {name: getattr(first, name) for name in ("played_at", "night", "multiplier", "status")}
    bulk.insert([Table(season=season, label=label, **shared) for label in labels[1:]])
    tables = Table.objects.filter(season=season, played_at=moment, pk__gte=first.pk)
    results = [
        Result(table_id=pk, player_id=player, **fields)
        for pk, table in zip(tables.values_list("id", flat=True), seated, strict=True)
        for player, fields in _seats_at(table, season.side_size).items()
    ]
    bulk.insert(results)
    if joins:
        byes.follow(first, players, by=by)
    return tables


def _as_sides(plan: SeatingPlan, players: list[int]) -> Sides:
    fixed, loose = seating.fixed_and_loose(players, plan.partners)
    return fixed + [[player] for player in loose]


def open_round(season: Season, tables: Seating, method: str = "", *, by: str) -> TableQuerySet:
    """With the `method` that dealt them, whoever else is free may get a bye.

    Gives the new tables, with those byes.
    """
    with writing():
        season = as_stored(season)
        if method and method != season.seating_method:
            season.seating_method = method
            season.save()
        plan, players = plan_of(season), [player for table in tables for player in table]
        if not players or len(set(players)) < len(players) or set(players) - set(plan.free):
            raise Refused(
                _("Someone else has changed the check-in, or seated these players. Shuffle again.")
            )
        made = seat(plan, tables, by=by)
        if method and season.is_played_in_rounds:
            moment = made.values_list("played_at", flat=True)[0]
            has_joined = any(bye.played_at == moment for bye in plan.byes.values())
            due = [p for p in plan.unseated if p not in plan.byes] if has_joined else plan.free
            left_over = [player for player in due if player not in players]
            byes.give(season, moment, _as_sides(plan, left_over))
        log(by, events.ROUND_SEATED(season=season.mention()), after=_seating(made))
        return made


def deal_and_open(season: Season, method: str, *, by: str) -> TableQuerySet:
    """A round at tables of the usual sizes, which nobody looks over first."""
    with writing():
        plan = plan_of(as_stored(season))
        if method == "rating" and not plan.season.rating:
            raise Refused(_("%(season)s has no rating.") % {"season": season})
        if method not in dealing.methods_of(plan.season):
            raise Refused(_("%(season)s is not played in sides.") % {"season": season})
        if not (splits := dealing.likeliest_splits(plan)):
            message = ngettext(
                "A table needs %(seats)s players, and %(free)s is free.",
                "A table needs %(seats)s players, and %(free)s are free.",
                len(plan.free),
            )
            fewest = seating.fewest_seats(plan.season.rules)
            raise Refused(message % {"seats": fewest, "free": len(plan.free)})
        return open_round(season, dealing.Dealer(plan).deal(splits[0], method), method, by=by)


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
    arrivals = set(chain(*after)).difference(seats)
    for table, players in zip_longest(tables, after):
        table = table or _open_table(plan.season, moment, next(labels))
        for player, due in _seats_at(players or [], plan.season.side_size).items():
            seat = seats.pop(player, None) or Result(player_id=player)
            if (seat.table_id, seat.seat, seat.side) != (table.pk, due["seat"], due["side"]):
                seat.table, seat.seat, seat.side = table, due["seat"], due["side"]
                seat.save()
        changed += [table.pk] if players else []
    for seat in seats.values():
        seat.delete()
    for table in tables:
        if table.pk not in changed:
            table.delete()
    byes.follow(tables[0], arrivals, by=by)
    if plan.gives_byes(rows, after):
        displaced = [player for player in seats if player in plan.willing]
        changed += byes.give(plan.season, moment, _as_sides(plan, displaced))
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
        # Partners whom a stand-in has parted are not one side in this round.
        groups = [*plan.seated, plan.unseated]
        fixed = [side for side in plan.partners if any(set(side) <= set(g) for g in groups)]
        after = seating.swapped_whole(plan.seated, one, other, season.side_size, fixed)
        if after == plan.seated and one != other and {one, other} & set(chain(*fixed)):
            raise Refused(_("Fixed partners can only be swapped with a whole side."))
        is_at_one_table = list(map(set, after)) == list(map(set, plan.seated))
        if after == plan.seated or (is_at_one_table and not season.is_played_in_rounds):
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
