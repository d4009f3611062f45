"""A league's own points, as sums that a player can check."""

import decimal
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

from django.utils.html import format_html
from django.utils.translation import gettext as _

from league.formats import number, points
from league.ledger.facts import once_counted
from league.models import Player, Result, Season, Table
from league.models.rows import Paid, TableRow
from league.rules import formula, own_points, scoring
from league.rules.own_points import Part, Payer, Sum
from league.rules.scoring import Details

HAS_FORECAST = False
MOST_PARTS_WRITTEN = 3
EXAMPLE_SEATS = 8


class Seat(NamedTuple):
    result: Result
    sum: str
    is_dropped: bool = False

    @property
    def side(self) -> int | None:
        return self.result.side


class Counted(NamedTuple):
    result: int
    table: int
    payout: int


def paid(result: Paid) -> int | None:
    return result.payout


def worth(table: Table | TableRow) -> str:
    if table.multiplier == 1:
        return ""
    words = _("Points ×%(multiplier)s") % {"multiplier": number(table.multiplier)}
    return format_html('<span class="tag ms-auto">{}</span>', words)


def notes(table: TableRow, problem: str) -> list[str]:
    return [problem]


def _bracketed(text: str) -> str:
    return f"({text})" if " " in text or text.startswith("−") else text


def _mean_written(terms: list[str]) -> str:
    return f"({' + '.join(map(_bracketed, terms))}) ÷ {len(terms)}"


def _parts_written(season: Season, parts: Sequence[Part], is_draw: bool) -> str:
    """One place's points and the formula, or the mean of several that differ only in the first."""
    by_place = number(parts[0].place_points)
    if len(parts) > 1:
        by_place = _mean_written([number(part.place_points) for part in parts])
    if not season.formula.strip():
        return by_place
    worked = formula.written(season.formula, parts[0].values)
    if not (season.place_points.strip() or is_draw):
        return worked
    binds_loosely = re.search(r"^[−+]|\bif\b|[<>=≤≥≠]", worked)
    return f"{by_place} + {f'({worked})' if binds_loosely else worked}"


def _multiplied(text: str, worked: Sum) -> str:
    """A sum and what it comes to, or the number alone where there is nothing to work out."""
    with decimal.localcontext(formula.ARITHMETIC):
        is_exact = worked.total * worked.multiplier * 100 == worked.payout * len(worked.parts)
    if worked.multiplier != 1:
        text = f"{_bracketed(text)} × {number(worked.multiplier)}"
    if is_exact and text == number(worked.total):
        return text
    return f"{text} {'=' if is_exact else '≈'} {points(worked.payout)}"


def _written(season: Season, worked: Sum) -> str:
    """One result's sum. It is empty where there is nothing to work out."""
    if not (parts := worked.parts):
        return ""
    if worked.is_draw and parts[0].values == parts[-1].values:
        worked = worked._replace(parts=(parts := parts[:1]))
    if len(parts) > MOST_PARTS_WRITTEN:
        text = f"{number(formula.rounded(worked.total, 4))} ÷ {len(parts)}"
    elif parts[0].values == parts[-1].values:
        text = _parts_written(season, parts, worked.is_draw)
    else:
        text = _mean_written([_parts_written(season, [part], worked.is_draw) for part in parts])
    text = _multiplied(text, worked)
    if worked.is_draw:
        return _("Points for a draw: %(sum)s") % {"sum": text}
    if len(parts) == 1:
        return "" if text == number(worked.total) else text
    shared = {"first": parts[0].place, "last": parts[-1].place, "sum": text}
    return _("Places %(first)s to %(last)s, shared: %(sum)s") % shared


def _sums(
    season: Season,
    payer: Payer,
    results: Sequence[Any],
    seats: Sequence[int],
    multiplier: Decimal,
    is_bye: bool,
) -> list[str]:
    """`results` are all of one table's, and `seats` the indexes of those to write out."""
    if is_bye:
        text = _multiplied(number(season.bye_points), payer.bye(multiplier))
        return [_("Points for a bye: %(sum)s") % {"sum": text}] * len(seats)
    places = [scoring.DNF if result.did_not_finish else result.finish for result in results]
    details = [Details(r.score, r.knockouts, r.rebuys, r.side) for r in results]
    return [_written(season, worked) for worked in payer.sums(places, details, multiplier, seats)]


def _best_results(season: Season, players: Any) -> dict[int, list[Counted]]:
    """Those that count for each player."""
    results = once_counted(season.pk, season.best_results, players)
    found = defaultdict(list)
    for player, *row in results.order_by("number").values_list("player", "id", "table", "payout"):
        found[player].append(Counted(*row))
    for player, rows in found.items():
        out = own_points.dropped([row.payout for row in rows], season.best_results)
        found[player] = [row for index, row in enumerate(rows) if index not in out]
    return found


def dropped(season: Season, tables: Sequence[int]) -> set[int]:
    if not season.best_results:
        return set()
    results = Result.objects.filter(table__in=tables, finish__isnull=False)
    best = _best_results(season, results.values("player"))
    counted = {row.result for rows in best.values() for row in rows}
    return set(results.values_list("id", flat=True)) - counted


def of_result(table: Table, seats: list[Result], shown: slice) -> dict[str, Any]:
    if not table.counts:
        return {}
    season = table.season
    payer, indexes = Payer(season.rules), range(len(seats))[shown]
    sums = _sums(season, payer, seats, indexes, table.multiplier, table.is_bye)
    out = dropped(season, [table.pk])
    paid_seats = zip(seats[shown], sums, strict=True)
    return {
        "paid_seats": [Seat(result, text, result.pk in out) for result, text in paid_seats],
        "any_dropped": any(result.pk in out for result in seats[shown]),
        "is_draw": not table.is_bye and scoring.is_draw([result.finish for result in seats]),
        "players": len(seats),
        "has_partners": any(result.side for result in seats),
        **_in_words(season),
    }


def of_player(season: Season, player: int, shown: Mapping[int, Sequence[Any]]) -> dict[str, Any]:
    payer, sums = Payer(season.rules), {}
    tables = Table.objects.filter(pk__in=shown).values_list("id", "multiplier", "is_bye")
    for table, multiplier, is_bye in tables:
        seat = [result.player_id for result in shown[table]].index(player)
        [sums[table]] = _sums(season, payer, shown[table], [seat], multiplier, is_bye)
    if not season.best_results:
        return {"sums": sums}
    best = _best_results(season, [player])[player]
    return {
        "sums": sums,
        "dropped_tables": set(shown) - {row.table for row in best},
        "results_left": season.best_results - len(best),
        "to_beat": min((row.payout for row in best), default=None),
    }


def _in_words(season: Season) -> dict[str, Any]:
    meanings = {
        "place": _("your place, where 1 is the winner"),
        "players": _("how many played"),
        "score": _("your score"),
        "knockouts": _("how many players you knocked out"),
        "rebuys": _("how many times you bought back in"),
        "all_rebuys": _("everyone's rebuys together"),
    }
    used = formula.read(season.formula).names
    return {
        "formula": formula.written(season.formula) if season.formula.strip() else "",
        "meanings": [(name, meaning) for name, meaning in meanings.items() if name in used],
    }


def _place_runs(season: Season) -> list[tuple[int, int, Decimal]]:
    """Neighbouring places that pay the same: the first, the last and their points."""
    runs, last = [], 0
    for worth, places in groupby(own_points.read_place_points(season.place_points)):
        first, last = last + 1, last + len(list(places))
        runs.append((first, last, worth))
    return runs


def _made_up_result(season: Season, seat: int, place: int, sides: int) -> Result:
    name = _("Player %(letter)s") % {"letter": chr(ord("A") + seat % 26)}
    result = Result(player=Player(name=name), place=place, finish=place, side=place)
    if season.needs_scores:
        total = season.table_total
        mean = Decimal(50) if total is None else Decimal(total) / sides
        lead = (sides + 1 - 2 * place) * (-1 if season.lowest_score_wins else 1)
        step = (abs(mean) or Decimal(50)) / (2 * sides)
        result.score = formula.rounded(mean + lead * step)
    if season.uses_knockouts:
        result.knockouts = {1: sides // 2, 2: (sides - 1) // 2}.get(place, 0)
    if season.uses_rebuys:
        result.rebuys = int(place == 2)
    return result


def of_rules(season: Season) -> dict[str, Any]:
    players = season.rules.nearest_table(EXAMPLE_SEATS)
    places = season.rules.example_places(players)
    results = [_made_up_result(season, *placed, places[-1]) for placed in enumerate(places)]
    details = [result.details for result in results]
    example = []
    with suppress(own_points.Unpayable):  # A formula need not suit made-up numbers.
        sums = Payer(season.rules).sums(places, details, seats=range(min(players, EXAMPLE_SEATS)))
        for result, worked in zip(results, sums, strict=False):
            result.payout = worked.payout
            example.append(Seat(result, _written(season, worked)))
    runs = _place_runs(season)
    return {"paid_seats": example, "players": players, "place_runs": runs, **_in_words(season)}


def by_place(season: Season, seats: int, stake: int | None, multiplier: Decimal) -> dict[str, Any]:
    context = _in_words(season) | {"multiplier": multiplier, "pays": []}
    if not season.needs_scores:
        payer, places = Payer(season.rules), season.rules.example_places(seats)
        details = [Details(side=place) for place in places]
        shown = range(0, seats, season.side_size)[:EXAMPLE_SEATS]
        with suppress(own_points.Unpayable):  # A formula may need someone to have rebought.
            sums = payer.sums(places, details, multiplier, shown)
            context["pays"] = list(enumerate((worked.payout for worked in sums), 1))
        context["needs_details"] = payer.needs_details
    return context
