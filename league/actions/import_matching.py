"""Which of a file's tables and adjustments a season has already."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from league import names, scoring
from league.models import Result, Season, Table
from league.sheets.cells import remembered
from league.sheets.tables import Problem, SheetAdjustment, SheetTable

CHANGED = (
    "This table was imported before, with other results or another date. "
    "Correct or void it on its own page, or undo that import."
)
name_key = remembered(names.key)
Places = Mapping[str, int]  # By each player's key.


def fingerprint(moment: datetime | None, facts: Iterable[tuple[Any, ...]]) -> str:
    text = repr((moment and moment.isoformat(), sorted(facts)))
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def table_key(table: SheetTable) -> str:
    return fingerprint(table.played_at, zip(map(name_key, table.names), table.places, strict=True))


def adjustment_key(entry: SheetAdjustment) -> str:
    return fingerprint(entry.played_at, [(name_key(entry.name), entry.hundredths, entry.reason)])


class _Pool:
    """Each stored row stands for one in the file, so that identical games are both kept."""

    def __init__(self) -> None:
        self._ids: dict[Hashable, list[int]] = defaultdict(list)
        self.taken: set[int] = set()

    def offer(self, row_id: int, *marks: Hashable) -> None:
        for mark in marks:
            self._ids[mark].append(row_id)

    def take(self, *marks: Hashable) -> bool:
        for mark in marks:
            while self._ids.get(mark):
                if (row_id := self._ids[mark].pop()) not in self.taken:
                    self.taken.add(row_id)
                    return True
        return False


class _Stored(NamedTuple):
    id: int
    played_at: datetime
    label: str
    status: str
    import_key: str
    source: int | None


def _earlier_copies(season: Season, stored: list[_Stored], keys: set[str], digest: str) -> set[Any]:
    """The imports that were this file, or are mostly in it."""
    sizes = Counter(table.source for table in stored)
    shared = Counter(table.source for table in stored if table.import_key in keys)
    mostly = {source for source, size in sizes.items() if 2 * shared[source] > size}
    return mostly | set(season.imports.filter(digest=digest).values_list("id", flat=True))


def _places(season: Season, tables: set[int]) -> dict[int, Places]:
    seats: dict[int, dict[str, int]] = {table: {} for table in tables}
    results = Result.objects.filter(table__season=season, place__isnull=False)
    for table, player, place in results.values_list("table", "player__key", "place"):
        if table in seats:
            seats[table][player] = place
    return {
        table: dict(zip(places, scoring.finishes(list(places.values())), strict=True))
        for table, places in seats.items()
    }


def _resemblances(moment: datetime | None, label: str, places: Places) -> list[Hashable]:
    """What a table keeps when its places, one of its names or its date is corrected."""
    players = frozenset(places)
    return [
        (moment, label, players),
        (moment, players),
        *[(moment, label)] * bool(label),
        *((moment, players - {player}) for player in players),
        frozenset(places.items()),
    ]


def new_tables(
    season: Season, tables: list[SheetTable], digest: str, identity: Callable[[str], str]
) -> list[SheetTable]:
    """Those that the season lacks. One that is a stored table, changed, is given a problem."""
    if not season.pk:
        return tables
    stored = [_Stored(*row) for row in season.tables.values_list(*_Stored._fields)]
    keys, dated = [table_key(table) for table in tables], all(t.played_at for t in tables)
    copies, pool = _earlier_copies(season, stored, set(keys), digest), _Pool()
    if not dated:  # A game may be the same as one in another week's file, and still be new.
        stored = [row for row in stored if row.source in copies]
    for row in stored:
        pool.offer(row.id, row.import_key)
    new = [table for table, key in zip(tables, keys, strict=True) if not pool.take(key)]

    moments = {table.played_at for table in new}
    rest = [
        row
        for row in stored
        if row.id not in pool.taken and (row.played_at in moments or row.source in copies)
    ]
    if not (new and rest):
        return new

    def says(table: SheetTable) -> Places:
        return dict(zip(map(identity, table.names), table.places, strict=True))

    places = _places(season, {row.id for row in rest})
    for row in rest:
        moment = row.played_at if dated else None
        # Tables that were typed in or edited here are known by what they say now.
        pool.offer(row.id, fingerprint(moment, places[row.id].items()))
        if row.import_key and row.status != Table.Status.VOID:
            exact, *loose = _resemblances(moment, row.label, places[row.id])
            if row.source in copies or pool.taken:  # We have seen some of this file before.
                pool.offer(row.id, exact, *loose)
            elif row.label:
                pool.offer(row.id, exact)
    new = [
        table for table in new if not pool.take(fingerprint(table.played_at, says(table).items()))
    ]
    for table in new:
        if pool.take(*_resemblances(table.played_at, table.label, says(table))):
            table.problems = [Problem(table.row, CHANGED)]
    return new


def new_adjustments(season: Season, entries: list[SheetAdjustment]) -> list[SheetAdjustment]:
    pool = _Pool()
    for stored in season.adjustments.select_related("player") if season.pk else ():
        facts = stored.player.key, stored.hundredths, names.tidy(stored.reason)
        pool.offer(stored.pk, stored.import_key, fingerprint(stored.played_at, [facts]))
    return [entry for entry in entries if not pool.take(adjustment_key(entry))]
