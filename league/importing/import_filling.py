"""Importing again fills in what a table lacks, such as its scores. It overwrites nothing."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from league import ledger
from league.importing.import_keys import name_key
from league.importing.sheets.sheet import SheetTable
from league.ledger.facts import ORDER, Facts
from league.models import Player, Result, Season, Table
from league.models.bulk import update_rows
from league.models.history import last_to_change
from league.models.table import Occasion
from league.rules import scoring, systems
from league.rules.scoring import Details

# Each field that can be filled in, with its model and what it holds until then.
BLANKS: dict[str, tuple[type[Result | Table], Any]] = {
    **dict.fromkeys(Details._fields, (Result, None)),
    **{name: (Table, blank) for name, blank in Occasion()._asdict().items()},
}


def occasion_of(table: SheetTable) -> Occasion:
    return Occasion(table.extras.multiplier, table.extras.game, table.extras.venue)


class _Seat(NamedTuple):
    id: int
    order: int
    details: Details


class Filled(NamedTuple):
    """A stored table as it would be. Its seats are by player id."""

    seats: dict[int, _Seat]
    occasion: Occasion


@dataclass
class Filling:
    tables: dict[int, Filled] = field(default_factory=dict)
    # For each field, the new values by their rows' ids.
    values: dict[str, dict[int, Any]] = field(default_factory=lambda: defaultdict(dict))
    from_file: list[SheetTable] = field(default_factory=list)
    # Those for which the file says one thing and the season another.
    differing: list[SheetTable] = field(default_factory=list)

    def _merged(self, row_id: int, stored: Any, given: Any) -> Any:
        """`stored` with its blanks filled from `given`. Both are `Details`, or `Occasion`s."""
        for name, old, new in zip(stored._fields, stored, given, strict=True):
            if old == BLANKS[name][1] != new:
                self.values[name][row_id] = new
                stored = stored._replace(**{name: new})
        return stored

    def add(self, table_id: int, stored: Filled, table: SheetTable, players: list[int]) -> None:
        extras = table.extras
        occasion = occasion_of(table)
        offered = occasion
        # A multiplier of 1 is no blank if someone has set it back by hand.
        if stored.occasion.multiplier == 1 != extras.multiplier and last_to_change(Table(table_id)):
            offered = occasion._replace(multiplier=stored.occasion.multiplier)
        after = Filled(dict(stored.seats), self._merged(table_id, stored.occasion, offered))
        differs = _contradicts(after.occasion, occasion)
        for player, order, given in zip(players, table.orders, table.details, strict=True):
            seat = stored.seats[player]
            details = self._merged(seat.id, seat.details, given)
            after.seats[player] = seat._replace(details=details)
            differs |= _contradicts(details, given)
            differs |= order == scoring.DNF != seat.order
        if after != stored:
            self.tables[table_id] = after
            self.from_file.append(table)
        if differs:
            self.differing.append(table)

    def lay_over(self, facts: Facts, system: systems.System) -> None:
        """Makes a season's games what they would be, for a preview."""
        without_scores = set(facts.without_scores)
        for table_id, game in facts.games.items():
            if filled := self.tables.get(table_id):
                seats = [filled.seats[player] for player in game.players]  # type: ignore[index]
                orders = [seat.order for seat in seats]
                game.details = [seat.details for seat in seats]
                game.multiplier = filled.occasion.multiplier
                if table_id in without_scores and not system.lacks_scores(orders, game.details):
                    game.places = orders

    def store(self, season: Season) -> dict[str, list[int]]:
        """Gives the rows filled in, by field, which is what `take_back` needs."""
        if self.tables:
            ledger.touch(season.pk)
        for name, values in self.values.items():
            rows = [(value, row_id) for row_id, value in values.items()]
            update_rows(BLANKS[name][0], [name], rows)
        return {name: list(values) for name, values in self.values.items()}


def _contradicts(stored: Any, given: Any) -> bool:
    pairs = zip(stored._fields, stored, given, strict=True)
    return any(new not in (old, BLANKS[name][1]) for name, old, new in pairs)


def _stored(season: Season, wanted: Mapping[int, Any]) -> dict[int, Filled]:
    tables = season.tables.filter(status=Table.Status.FINISHED, is_final=False, from_bracket=False)
    found = {
        table_id: Filled({}, Occasion(*occasion))
        for table_id, *occasion in tables.values_list("id", *Occasion._fields)
        if table_id in wanted
    }
    results = Result.objects.filter(table__season=season)
    rows = results.values_list("table", "player", "id", ORDER, *Details._fields)
    for table_id, player, seat_id, order, *details in rows:
        if table_id in found:
            found[table_id].seats[player] = _Seat(seat_id, order, Details(*details))
    return found


def _has_the_same_finishes(stored: Filled, table: SheetTable, players: list[int]) -> bool:
    if sorted(stored.seats) != sorted(players):
        return False
    orders = [stored.seats[player].order for player in players]
    return None not in orders and scoring.finishes(orders) == table.places


def plan(season: Season, matched: Mapping[int, SheetTable], known: Mapping[str, Player]) -> Filling:
    """`matched` has the file's table for each stored one's id."""
    filling = Filling()
    telling = {
        table_id: table
        for table_id, table in matched.items()
        if table.extras.details or table.unfinished or occasion_of(table) != Occasion()
    }
    for table_id, stored in _stored(season, telling).items() if telling else ():
        table = telling[table_id]
        players = [known[key].pk if key in known else 0 for key in map(name_key, table.names)]
        # The file's scores do not belong to a result that has since been corrected.
        if _has_the_same_finishes(stored, table, players):
            filling.add(table_id, stored, table, players)
    return filling


def take_back(season: Season, filled: Mapping[str, list[int]]) -> None:
    if filled:
        ledger.touch(season.pk)
    for name, row_ids in filled.items():
        model, blank = BLANKS[name]
        update_rows(model, [name], [(blank, row_id) for row_id in row_ids])
