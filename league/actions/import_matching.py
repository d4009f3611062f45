"""Which of a file's tables and adjustments a season has already."""

import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.utils.translation import gettext_noop

from league import names, scoring
from league.facts import ORDER
from league.models import Result, Season, Table
from league.sheets.cells import remembered
from league.sheets.tables import Sheet, SheetAdjustment, SheetTable

CHANGED = gettext_noop(
    "This table was imported before, with other results. Correct or void it on its own page."
)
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


@dataclass(slots=True)
class _Incoming:
    """A table in the file, and the id of the stored one that it is, once that is found."""

    table: SheetTable
    key: str
    match: int | None = None

    def places(self, identity: Callable[[str], str]) -> Places:
        return dict(zip(map(identity, self.table.names), self.table.places, strict=True))


def _earlier_copies(season: Season, stored: list[_Stored], keys: set[str], digest: str) -> set[Any]:
    """The imports that were this file, or are mostly in it."""
    sizes = Counter(table.source for table in stored)
    shared = Counter(table.source for table in stored if table.import_key in keys)
    mostly = {source for source, size in sizes.items() if 2 * shared[source] > size}
    return mostly | set(season.imports.filter(digest=digest).values_list("id", flat=True))


def _places(season: Season, tables: set[int]) -> dict[int, Places]:
    if not tables:
        return {}
    seats: dict[int, dict[str, int]] = {table: {} for table in tables}
    results = Result.objects.filter(table__season=season, place__isnull=False)
    for table, player, place in results.values_list("table", "player__key", ORDER):
        if table in seats:
            seats[table][player] = place
    return {
        table: dict(zip(places, scoring.finishes(list(places.values())), strict=True))
        for table, places in seats.items()
    }


def _latest(ids: Iterable[int | None]) -> list[int]:
    """For each position, the last id up to there, or 0 before the first."""
    latest, last = [], 0
    for found in ids:
        if found:
            last = found
        latest.append(last)
    return latest


def _gaps(matches: list[int | None]) -> list[list[Hashable]]:
    """Where each table stands: after one that the file and the season share, and before another."""
    previous = _latest(matches)
    following = reversed(_latest(reversed(matches)))
    both = zip(previous, following, strict=True)
    return [[("after", earlier), ("before", later)] for earlier, later in both]


def _near_misses(moment: datetime | None, label: str, places: Places) -> list[Hashable]:
    """What a numbered table keeps when its places or one of its names are corrected."""
    if not label.isdecimal():
        return []
    # A sum stands for the set of the others, of which a large field would need a thousand.
    everyone = sum(map(hash, places))
    return [(moment, label, everyone - hash(player)) for player in places]


class _Comparison:
    """A file's tables beside a season's. Each step looks only at what the earlier ones left."""

    def __init__(
        self,
        season: Season,
        sheet: Sheet,
        tables: list[SheetTable],
        stored: list[_Stored],
        identity: Callable[[str], str],
    ) -> None:
        self.season, self.sheet, self.identity = season, sheet, identity
        self.incoming = [_Incoming(table, table_key(table)) for table in tables]
        self.is_dated = all(table.played_at for table in tables)
        keys = {entry.key for entry in self.incoming}
        self.copies = _earlier_copies(season, stored, keys, sheet.digest)
        self.from_copies = [row for row in stored if row.source in self.copies]
        # Undated, a game may be the same as one in another week's file, and still be new.
        self.stored = stored if self.is_dated else self.from_copies
        self.pool = _Pool()

    def unmatched(self) -> list[_Incoming]:
        return [entry for entry in self.incoming if not entry.match]

    def match_as_imported(self) -> None:
        for row in self.stored:
            self.pool.offer(row.id, row.import_key)
        for entry in self.incoming:
            entry.match = self.pool.take(entry.key)

    def candidates(self) -> dict[_Stored, Places]:
        """The stored tables that an unmatched one may still be, with their places now."""
        moments = {entry.table.played_at for entry in self.unmatched()}
        if not moments:
            return {}
        free = [row for row in self.stored if row.id not in self.pool.taken]
        near = [row for row in free if row.played_at in moments or row.source in self.copies]
        places = _places(self.season, {row.id for row in near})
        return {row: places[row.id] for row in near}

    def match_as_they_read(self, candidates: dict[_Stored, Places]) -> None:
        """A table that was typed in or edited here is known by what it says now.

        Other scores make another game, unless this file is the one that it came from.
        """
        for row, places in candidates.items():
            now = fingerprint(row.played_at if self.is_dated else None, places.items())
            has_detail = len(row.import_key) > KEY_LENGTH and row.source not in self.copies
            self.pool.offer(row.id, (now, has_detail), (row.import_key[:KEY_LENGTH], has_detail))
        for entry in self.unmatched():
            key = fingerprint(entry.table.played_at, entry.places(self.identity).items())
            entry.match = self.pool.take((key, False), (key, not entry.table.detail))

    def mark_changed(self, candidates: dict[_Stored, Places]) -> list[tuple[SheetTable, bool]]:
        """A table looks changed if it nearly is an imported one, or stands where that one stood."""
        copied = [row.id for row in self.from_copies]
        shared = [row_id if row_id in self.pool.taken else None for row_id in copied]
        gap_of = dict(zip(copied, _gaps(shared), strict=True))
        for row, places in candidates.items():
            if row.import_key and row.status != Table.Status.VOID:
                label = "" if self.sheet.layout.rounds else row.label
                near = _near_misses(row.played_at, label, places)
                self.pool.offer(row.id, *near, *gap_of.get(row.id, []))

        marked = []
        gaps = _gaps([entry.match if entry.match in gap_of else None for entry in self.incoming])
        for entry, gap in zip(self.incoming, gaps, strict=True):
            if not entry.match:
                table = entry.table
                near = _near_misses(table.played_at, table.label, entry.places(self.identity))
                marked.append((table, bool(self.pool.take(*near, *gap))))
        return marked


class Sorted(NamedTuple):
    # Those that the season lacks, each with whether it looks like a stored one, changed.
    new: list[tuple[SheetTable, bool]]
    matched: dict[int, SheetTable]  # By the stored table's id.


def sort_out(
    season: Season, sheet: Sheet, tables: list[SheetTable], identity: Callable[[str], str]
) -> Sorted:
    rows = season.tables.order_by("id").values_list(*_Stored._fields) if season.pk else []
    stored = [_Stored(*row) for row in rows]
    if not stored:
        return Sorted([(table, False) for table in tables], {})
    comparison = _Comparison(season, sheet, tables, stored, identity)
    comparison.match_as_imported()
    if candidates := comparison.candidates():
        comparison.match_as_they_read(candidates)
        new = comparison.mark_changed(candidates)
    else:
        new = [(entry.table, False) for entry in comparison.unmatched()]
    return Sorted(new, {entry.match: entry.table for entry in comparison.incoming if entry.match})


def new_tables(
    season: Season, sheet: Sheet, tables: list[SheetTable], identity: Callable[[str], str]
) -> list[tuple[SheetTable, bool]]:
    return sort_out(season, sheet, tables, identity).new


def new_adjustments(season: Season, entries: list[SheetAdjustment]) -> list[SheetAdjustment]:
    pool = _Pool()
    for stored in season.adjustments.select_related("player") if season.pk else ():
        facts = stored.player.key, stored.hundredths, names.tidy(stored.reason)
        pool.offer(stored.pk, stored.import_key, fingerprint(stored.played_at, [facts]))
    return [entry for entry in entries if not pool.take(adjustment_key(entry))]
