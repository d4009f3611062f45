"""Finishing a night or a season at tables: a final table, with or without semi-finals."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from league.actions import nights, seasons, table_checks
from league.errors import Refused
from league.history import events
from league.models import Season, Table, log, writing
from league.models.moments import night_of, timed
from league.models.rows import TableRow, table_rows
from league.rules import cut_tables, names, qualifying, seating
from league.rules.ladder import RankKey
from league.rules.qualifying import BoardLine, Cut
from league.rules.seating import Sides
from league.tonight import SeatingPlan, plan_of


@dataclass
class NightLine(BoardLine):
    @property
    def rank_key(self) -> RankKey:
        return (self.rank or 0,)


def night_cut(plan: SeatingPlan, size: int) -> Cut:
    """Where people check in, whoever has left or sits out is passed over."""
    here = set(plan.willing) if plan.sits_out else plan.people
    lines = [
        NightLine(line.player, plan.people[line.player].name, line.hundredths, rank=line.rank)
        for line in plan.standings
        if line.player in here
    ]
    found = qualifying.cut(lines, size, qualifying_tables=0)
    return Cut(size, found.through, found.level)


def _best_of_tonight(plan: SeatingPlan, size: int, chosen: Collection[int]) -> list[BoardLine]:
    if plan.in_play or plan.field_rows:
        raise Refused(_("A table is still being played. Report it or void it first."))
    cut = night_cut(plan, size)
    picked = [line for line in cut.level if line.player_id in chosen]
    if len(picked) != cut.places_left:
        message = _("%(names)s are level after every tiebreak. Choose %(places)s of them.")
        level = names.listed((line.name for line in cut.level), most=100)
        raise Refused(message % {"names": level, "places": cut.places_left})
    if len(best := cut.through + picked) < size:
        message = _("A top %(size)s needs that many players. Still here with a result: %(count)s.")
        raise Refused(message % {"size": size, "count": len(best)})
    return best


def _require_size(season: Season, seats: int, top: int) -> None:
    nights.require_whole_sides(season, seats)
    if top not in (sizes := cut_tables.sizes(seats, season.side_size)):
        message = _("With tables of %(seats)s, a cut can have these sizes: %(sizes)s.")
        raise Refused(message % {"seats": seats, "sizes": ", ".join(map(str, sizes))})


def _entrants(
    plan: SeatingPlan, best: list[BoardLine], chosen: Collection[int], seats: int
) -> Sides:
    """Best first. They are the fixed partners, if all are such. Otherwise the result pairs them."""
    players = [line.player_id for line in best]
    fixed, loose = seating.fixed_and_loose(players, plan.partners)
    for side in plan.partners:
        if set(side).intersection(chosen, loose):
            message = _("%(names)s have checked in together, so they play as one side.")
            raise Refused(message % {"names": names.listed(plan.by_name(side))})
    if not loose:
        return sorted(fixed, key=lambda side: sum(map(players.index, side)))
    if plan.season.side_size > 1 and len(players) > seats:
        message = _("Semi-finals are for fixed partners. In this cut without theirs: %(names)s.")
        alone = (line.name for line in best if line.player_id in loose)
        raise Refused(message % {"names": names.listed(alone)})
    return [[player] for player in players]


def seat(
    season: Season,
    seats: int,
    chosen: Collection[int] = (),
    *,
    by: str,
    top: int | None = None,
    ends_night: bool = False,
) -> Table:
    """Gives the final table. `chosen` settles a tie at the cut that no tiebreak does."""
    with writing():
        plan, top = plan_of(season), top or seats
        now = max(timed(timezone.now()), nights.next_round(plan))
        shared = {"season": season, "is_final": True, "ends_night": ends_night, "played_at": now}
        final = Table(status=Table.Status.OPEN, **shared)
        table_checks.require_sound(final, seats)
        _require_size(season, seats, top)
        if ends_night:
            best = _best_of_tonight(plan, top, chosen)
        else:
            seasons.require_finished(season)
            best = seasons.qualifiers(season, top, chosen)
        entrants = _entrants(plan, best, chosen, seats)
        seeded = list(enumerate(entrants, 1))
        waiting, semi_finals = cut_tables.deal(seeded, seats // len(entrants[0]))
        tables = [(final, waiting)]
        for number, dealt in enumerate(semi_finals, 1):
            semi_final = Table(status=final.status, leads_to=final, label=str(number), **shared)
            tables.append((semi_final, dealt))
        for table, dealt in tables:
            table.save()
            for number, (seed, players) in enumerate(dealt, 1):
                side = number if len(players) > 1 else None
                for player in players:
                    table.results.create(player_id=player, seed=seed, side=side)
        for table, _dealt in tables:
            event = events.SEMI_FINAL_SEATED if table.leads_to else events.FINAL_SEATED
            log(by, event(), table, after=table.state())
        return final


def _seat_winners(final: Table, semi_finals: list[TableRow], earlier: Collection[int]) -> None:
    played = {player for table in semi_finals for player in table.players}.union(earlier)
    waiting = final.results.exclude(player__in=played).aggregate(sides=Max("side", default=0))
    winners = {
        seat: number if seat.side else None
        for number, table in enumerate(semi_finals, waiting["sides"] + 1)
        for seat in table.goes_on
    }
    for result in final.results.filter(player__in=played - {seat.player.pk for seat in winners}):
        result.delete()
    for seat in sorted(winners, key=lambda seat: seat.seed or 0):
        due = {"side": winners[seat], "seed": seat.seed}
        final.results.update_or_create(player_id=seat.player.pk, defaults=due)


def send_winners_on(final_id: int, earlier: Collection[int] = (), *, by: str) -> None:
    """After a semi-final has changed or gone. A final that has been played keeps its players.

    `earlier` are the players that it had, since whoever went on may have been replaced.
    """
    if not (final := Table.objects.filter(pk=final_id, status=Table.Status.OPEN).first()):
        return
    before, semi_finals = final.state(), table_rows(final.semi_finals.all())
    _seat_winners(final, semi_finals, earlier)
    last = max((table.played_at for table in semi_finals), default=final.played_at)
    after_them = last + timedelta(seconds=1)
    has_begun = final.played_at >= after_them
    if final.awaits_semi_finals or (has_begun and final.state() == before):
        return
    # It starts now, as far as the round clock is concerned. It stays on its night.
    starts = (max(timed(timezone.now()), after_them), after_them, final.played_at)
    final.played_at = next(moment for moment in starts if night_of(moment) == final.night)
    final.save()
    log(by, events.FINAL_SEATED(), final, before=before if has_begun else None, after=final.state())
