"""Which of a file's tables and adjustments a season has already."""

import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from league import names, scoring
from league.models import Result, Season, Table
from league.sheets.cells import remembered
from league.sheets.tables import Sheet, SheetAdjustment, SheetTable

CHANGED = "This table was imported before, with other results. Correct or void it on its own page."
KEY_LENGTH = 20
name_key = remembered(names.key)
Places = Mapping[str, int]  # By each player's key.


def fingerprint(moment: datetime | None, facts: Iterable[tuple[Any, ...]]) -> str:
    text = repr((moment and moment.isoformat(), sorted(facts)))
    return hashlib.sha256(text.encode()).hexdigest()[:KEY_LENGTH]


def table_key(table: SheetTable) -> str:
    """Its time and places, and then whatever else tells it from another game with those."""
    key = fingerprint(table.played_at, zip(map(name_key, table.names), table.places, strict=True))
    return key + (fingerprint(None, [(table.detail,)])[:12] if table.detail else "")


def adjustment_key(entry: SheetAdjustment) -> str:
    return fingerprint(entry.played_at, [(name_key(entry.name), entry.hundredths, entry.reason)])


class _Pool:
    """Each stored row stands for one in the file, so that identical games are both kept."""

    def __init__(self) -> None:
        self._ids: dict[Hashable, deque[int]] = defaultdict(deque)
        self.taken: set[int] = set()

    def offer(self, row_id: int, *marks: Hashable) -> None:
        for mark in marks:
            self._ids[mark].append(row_id)

    def take(self, *marks: Hashable) -> int | None:
        for mark in marks:
            while self._ids.get(mark):
                if (row_id := self._ids[mark].popleft()) not in self.taken:
                    self.taken.add(row_id)
                    return row_id
        return None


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
    for table, player, place in (
        results.values_list("table", "player__key", "place") if seats else ()
    ):
        if table in seats:
            seats[table][player] = place
    return {
        table: dict(zip(places, scoring.finishes(list(places.values())), strict=True))
        for table, places in seats.items()
    }


def _gaps(matches: list[int | None]) -> list[list[Hashable]]:
    """Where each table stands: after one that the file and the season share, and before another."""

    def latest(ids: list[int | None]) -> list[int]:
        last = 0
        return [last := found or last for found in ids]

    both = zip(latest(matches), latest(matches[::-1])[::-1], strict=True)
    return [[("after", earlier), ("before", later)] for earlier, later in both]


def _near_misses(moment: datetime | None, label: str, places: Places) -> list[Hashable]:
    """What a numbered table keeps when its places or one of its names are corrected."""
    return [(moment, label, frozenset(places) - {player}) for player in places if label.isdecimal()]


def new_tables(
    season: Season, sheet: Sheet, tables: list[SheetTable], identity: Callable[[str], str]
) -> list[tuple[SheetTable, bool]]:
    """Those that the season lacks, each with whether it looks like a stored one, changed."""
    rows = season.tables.order_by("id").values_list(*_Stored._fields) if season.pk else []
    if not (stored := [_Stored(*row) for row in rows]):
        return [(table, False) for table in tables]
    keys, dated = [table_key(table) for table in tables], all(t.played_at for t in tables)
    copies, pool = _earlier_copies(season, stored, set(keys), sheet.digest), _Pool()
    if not dated:  # A game may be the same as one in another week's file, and still be new.
        stored = [row for row in stored if row.source in copies]
    for row in stored:
        pool.offer(row.id, row.import_key)
    matches = [pool.take(key) for key in keys]
    new = [index for index, match in enumerate(matches) if not match]
    moments = {tables[index].played_at for index in new}
    rest = [row for row in stored if row.played_at in moments or row.source in copies]
    places = _places(season, {row.id for row in rest} - pool.taken if new else set())
    if not places:
        return [(tables[index], False) for index in new]

    # A table that was typed in or edited here is known by what it says now. Other scores make
    # another game, unless this file is the one that it came from.
    says = {
        i: dict(zip(map(identity, tables[i].names), tables[i].places, strict=True)) for i in new
    }
    for row in rest:
        if row.id in places:
            now = fingerprint(row.played_at if dated else None, places[row.id].items())
            has_detail = len(row.import_key) > KEY_LENGTH and row.source not in copies
            pool.offer(row.id, (now, has_detail), (row.import_key[:KEY_LENGTH], has_detail))
    for index in new:
        key = fingerprint(tables[index].played_at, says[index].items())
        matches[index] = pool.take((key, False), (key, not tables[index].detail))

    ours = [row for row in rest if row.source in copies]
    gaps = _gaps([row.id if row.id in pool.taken else None for row in ours])
    gap_of = dict(zip((row.id for row in ours), gaps, strict=True))
    for row in rest:
        if row.id in places and row.import_key and row.status != Table.Status.VOID:
            label = "" if sheet.layout.rounds else row.label
            near = _near_misses(row.played_at, label, places[row.id])
            pool.offer(row.id, *near, *gap_of.get(row.id, []))
    gaps = _gaps([match if match in gap_of else None for match in matches])
    return [
        (table, bool(pool.take(*_near_misses(table.played_at, table.label, says[i]), *gaps[i])))
        for i, table in enumerate(tables)
        if not matches[i]
    ]


def new_adjustments(season: Season, entries: list[SheetAdjustment]) -> list[SheetAdjustment]:
    pool = _Pool()
    for stored in season.adjustments.select_related("player") if season.pk else ():
        facts = stored.player.key, stored.hundredths, names.tidy(stored.reason)
        pool.offer(stored.pk, stored.import_key, fingerprint(stored.played_at, [facts]))
    return [entry for entry in entries if not pool.take(adjustment_key(entry))]
