"""Finishing a night or a season at tables: a final table, with or without semi-finals."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from league.actions import nights, seasons, table_checks
from league.errors import Refused
from league.history import events
from league.models import Result, Season, Table, log, writing
from league.models.moments import night_of, timed
from league.models.rows import table_rows
from league.rules import cut_tables, names, qualifying
from league.rules.ladder import RankKey
from league.rules.qualifying import BoardLine, Cut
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
    if top not in cut_tables.sizes(seats):
        message = _("With tables of %(seats)s, a cut can have these sizes: %(sizes)s.")
        sizes = ", ".join(map(str, cut_tables.sizes(seats)))
        raise Refused(message % {"seats": seats, "sizes": sizes})
    if season.side_size > 1 and (top > seats or seats % season.side_size):
        message = _("Sides of %(size)s play one final table, which whole sides must fill.")
        raise Refused(message % {"size": season.side_size})


def _keep_partners(plan: SeatingPlan, seeded: list[Result]) -> None:
    """Fixed partners stay together, if all who go on are such. Otherwise the result pairs them."""
    players = {result.player_id for result in seeded}
    sides = [side for side in plan.partners if players.issuperset(side)]
    side_of = {player: number for number, side in enumerate(sides, 1) for player in side}
    if side_of.keys() == players:
        for result in seeded:
            result.side = side_of[result.player_id]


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
        seeded = [Result(player_id=line.player_id, seed=n) for n, line in enumerate(best, 1)]
        _keep_partners(plan, seeded)
        waiting, semi_finals = cut_tables.deal(seeded, seats)
        tables = [(final, waiting)]
        for number, results in enumerate(semi_finals, 1):
            semi_final = Table(status=final.status, leads_to=final, label=str(number), **shared)
            tables.append((semi_final, results))
        for table, results in tables:
            table.save()
            for result in results:
                result.table = table
                result.save()
        for table, _results in tables:
            event = events.SEMI_FINAL_SEATED if table.leads_to else events.FINAL_SEATED
            log(by, event(), table, after=table.state())
        return final


def send_winners_on(final_id: int, earlier: Collection[int] = (), *, by: str) -> None:
    """After a semi-final has changed or gone. A final that has been played keeps its players.

    `earlier` are the players that it had, since whoever went on may have been replaced.
    """
    if not (final := Table.objects.filter(pk=final_id, status=Table.Status.OPEN).first()):
        return
    before, semi_finals = final.state(), table_rows(final.semi_finals.all())
    seeds = {seat.player.pk: seat.seed for table in semi_finals if (seat := table.goes_on)}
    played = {player for table in semi_finals for player in table.players}.union(earlier)
    for result in final.results.filter(player__in=played - seeds.keys()):
        result.delete()
    for player in sorted(seeds, key=lambda player: seeds[player] or 0):
        final.results.get_or_create(player_id=player, defaults={"seed": seeds[player]})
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
