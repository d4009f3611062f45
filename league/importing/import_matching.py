"""Which of a file's tables and adjustments a season has already.

Each stored table stands for at most one in the file. They are paired in steps, the surest first:
those that are the same, and then those that may be one game, changed. The user decides on those.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from django.utils.translation import gettext_noop

from league.importing import import_likeness as likeness
from league.importing.import_keys import (
    KEY_LENGTH,
    adjustment_key,
    fingerprint,
    key_by_scores,
    name_key,
)
from league.importing.import_likeness import Game, Incoming, Stored
from league.importing.sheets.sheet import Sheet, SheetAdjustment, SheetTable
from league.ledger.replay import gc_paused
from league.models import Player, Season
from league.rules import names

CHANGED = gettext_noop("This table was imported before, with other results.")
ENTERED = gettext_noop("A table like this one was entered here, with other results.")
ADJUSTED = gettext_noop(
    "This adjustment was imported before, with other points or another reason. "
    "Cancel that one first."
)
MOST_TRIED = 40  # Under one mark, so that a file of very like games is not compared all with all.
Marks = Callable[[Game], Iterable[Hashable]]
Test = Callable[[Incoming, Stored], bool]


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


def _is_most(found: Iterable[bool], among: Sequence[Any]) -> bool:
    return 2 * sum(found) > len(among)


class _Comparison:
    """A file's tables beside a season's. Each step looks only at what the earlier ones left."""

    def __init__(
        self, season: Season, sheet: Sheet, tables: list[SheetTable], identity: Callable[[str], str]
    ) -> None:
        self.season, self.identity = season, identity
        self.stored = likeness.stored_in(season)
        self.incoming = [Incoming.of(table) for table in tables]
        self.paired: set[Stored] = set()
        self.imports: dict[int, list[Stored]] = defaultdict(list)
        for old in self.stored:
            if old.source:
                self.imports[old.source].append(old)
        self.this_file = set(
            season.imports.filter(digest=sheet.digest).values_list("id", flat=True)
        )
        self.seated: set[Game] = set()

    def left(self) -> list[Incoming]:
        return [new for new in self.incoming if not new.twin]

    def free(self, among: Iterable[Stored]) -> list[Stored]:
        return [old for old in among if old not in self.paired]

    def of_imports(self, sources: set[int]) -> list[Stored]:
        return [old for old in self.stored if old.source in sources]

    def seat(self, stored: Iterable[Stored], incoming: Iterable[Incoming]) -> None:
        if unseated := [old for old in stored if old not in self.seated]:
            likeness.seat_all(self.season, unseated)
            self.seated.update(unseated)
        if waiting := [new for new in incoming if new not in self.seated]:
            everyone = set(Player.objects.values_list("key", flat=True))
            for new in waiting:
                new.seat(self.identity, everyone)
            self.seated.update(waiting)

    def pair(
        self, among: Iterable[Stored], marks: Marks, test: Test, is_changed: bool = False
    ) -> None:
        """Gives each table that is left the first free one that shares a mark and passes."""
        left = self.left()
        under: dict[Hashable, deque[Stored]] = defaultdict(deque)
        for old in self.free(among) if left else ():
            if old.may_change or not is_changed:
                for mark in marks(old):
                    under[mark].append(old)
        for new in left if under else ():
            for mark in marks(new):
                queue = under.get(mark, deque())
                while queue and queue[0] in self.paired:
                    queue.popleft()
                tried = (old for old in islice(queue, MOST_TRIED) if old not in self.paired)
                if twin := next((old for old in tried if test(new, old)), None):
                    new.twin, new.is_changed = twin, is_changed
                    self.paired.add(twin)
                    break

    def pair_by_key(self, among: list[Stored]) -> None:
        """A key outlasts edits, so a table that was corrected or voided here is still known."""
        self.pair(among, lambda game: [(game.key, game.label, game.round)], lambda new, old: True)
        self.pair(among, lambda game: [game.key], lambda *both: not likeness.is_other_round(*both))
        left = self.left() if self.free(among) else []
        earlier: dict[Game, str] = {new: key_by_scores(new.table) for new in left}
        if any(earlier.values()):
            self.pair(
                among,
                lambda game: filter(None, [earlier.get(game, game.key)]),
                lambda *both: not likeness.is_other_round(*both),
            )
            for new in left:
                new.breaks_a_tie = bool(new.twin and new.twin.may_change)

    def pair_by_result(self, among: list[Stored], when: Callable[[Game], Hashable]) -> None:
        """A table that was typed in here, or whose players have other names, by what it says."""

        def marks(game: Game) -> list[Hashable]:
            if isinstance(game, Incoming):
                as_imported = fingerprint(game.played_at, game.places.items())
            else:
                as_imported = game.key[:KEY_LENGTH]
            return [(when(game), game.result), as_imported]

        def is_the_same(new: Incoming, old: Stored) -> bool:
            return likeness.says_the_same(new, old) and not likeness.is_at_another_time(new, old)

        self.pair(among, marks, is_the_same)

    def pair_alike(self, among: list[Stored], when: Callable[[Game], Hashable]) -> None:
        def may_be_one(new: Incoming, old: Stored) -> bool:
            # A table that was entered here has the time of its entry.
            is_later = likeness.is_at_another_time(new, old) and new.result != old.result
            return likeness.resembles(new, old) and not (is_later and old.key)

        steps: list[Marks] = [
            lambda game: [(when(game), game.label, game.round, frozenset(game.places))],
            lambda game: [(when(game), frozenset(game.places))],
            lambda game: [*((when(game), who) for who in game.places), (when(game),)],
        ]
        for marks in steps:
            self.pair(among, marks, may_be_one, is_changed=True)

    def pair_by_position(self, copies: set[int], test: Test = lambda new, old: True) -> None:
        """However much has changed, a table stands where it stood in an earlier copy."""
        copied = self.of_imports(copies)
        shared = [old.id if old in self.paired else None for old in copied]
        found = [new.twin and new.twin.source in copies and new.twin.id for new in self.incoming]
        gaps: dict[Game, list[Hashable]] = dict(zip(copied, _gaps(shared), strict=True))
        gaps |= zip(self.incoming, _gaps([twin or None for twin in found]), strict=True)
        self.pair(copied, gaps.__getitem__, test, is_changed=True)

    def copies(self, is_held: Callable[[Stored], bool]) -> set[int]:
        """The imports that were this file, or are mostly in it."""
        mostly = {pk for pk, own in self.imports.items() if _is_most(map(is_held, own), own)}
        return mostly | self.this_file

    def lined_up(self, copies: set[int]) -> set[int]:
        """The imports whose line-ups are where a file has them that grew at either end."""
        found: set[int] = set()
        before, total = 0, len(self.incoming)
        for source, own in self.imports.items():
            starts = {0, before, total - len(own), total - before - len(own)}
            runs = (self.incoming[start : start + len(own)] for start in starts if start >= 0)
            if source in copies or any(
                _is_most(map(likeness.resembles, run, own), own) for run in runs
            ):
                found.add(source)
                before += len(own)
        return found

    def compare_dated(self) -> set[int]:
        self.pair_by_key(self.stored)
        if not (self.left() and (free := self.free(self.stored))):
            return set()
        days = set(map(likeness.day_of, self.left()))
        near = [old for old in free if likeness.day_of(old) in days]
        self.seat(near, self.left())
        self.pair_by_result(near, lambda game: game.night)
        sure = self.copies(self.paired.__contains__)
        self.pair_alike(near, lambda game: game.night)

        self.pair(
            near, lambda game: [(likeness.day_of(game), game.result)], likeness.has_its_result, True
        )

        def undated_key(game: Game) -> list[Hashable]:
            if not isinstance(game, Incoming):
                return [game.key[:KEY_LENGTH]]
            as_written = zip(map(name_key, game.table.names), game.table.places, strict=True)
            return [fingerprint(None, as_written), fingerprint(None, game.places.items())]

        self.pair(
            free, undated_key, lambda new, old: likeness.resembles(new, old) or not old.places, True
        )
        self.pair_by_position(self.copies(self.paired.__contains__))
        self.pair_what_is_missing()
        return sure

    def pair_what_is_missing(self) -> None:
        """The tables of imports too changed to pass for copies, as when dates are corrected."""
        left = self.left()
        if left and any(old.source for old in self.paired):
            self.seat(self.free(self.of_imports(set(self.imports))), left)
            self.pair_by_position(set(self.imports), likeness.may_stand_for)
        left = self.left()
        lost = [
            own for own in self.imports.values() if len(self.free(own)) == len(own) <= len(left)
        ]
        self.seat(chain.from_iterable(lost), left)
        for own in lost:
            for run in (left[: len(own)], left[-len(own) :]):
                if len(run) == len(own) and likeness.is_no_coincidence(run, own):
                    for new, old in zip(run, own, strict=True):
                        if old.may_change:
                            new.twin, new.is_changed = old, True
                    left = self.left()
                    break

    def compare_undated(self, as_new: bool) -> set[int]:
        """Two weeks' files may hold the same game, so only an earlier copy's tables are known."""
        keys = {key for new in self.incoming for key in (new.key, key_by_scores(new.table)) if key}
        sure = self.copies(lambda old: old.key in keys)
        self.seat(self.stored, self.incoming)
        alike: dict[Hashable, list[Incoming]] = defaultdict(list)
        for new in self.incoming:
            alike[new.result].append(new)

        def is_in_the_file(old: Stored) -> bool:
            return old.key in keys or any(
                likeness.says_the_same(new, old) and not likeness.is_told_apart(new, old)
                for new in alike[old.result][:MOST_TRIED]
            )

        sure |= self.copies(is_in_the_file)
        copies = self.lined_up(sure) if sure or not as_new else set()
        copied = self.of_imports(copies)
        self.pair_by_key(copied)
        self.pair_by_result(copied, lambda game: None)
        self.pair_by_position(copies)
        self.pair_alike(copied, lambda game: None)
        entered = [old for old in self.stored if not old.source]
        self.pair(entered, lambda game: [game.result], likeness.says_the_same, is_changed=True)
        return sure


class Changed(NamedTuple):
    """A table in the file, and the stored one that it may be."""

    table: SheetTable
    stored_id: int
    was_imported: bool


class Sorted(NamedTuple):
    # Those that the season lacks, each with whether it looks like a stored one, changed.
    new: list[tuple[SheetTable, bool]]
    matched: dict[int, SheetTable]  # By the stored table's id.
    changed: Sequence[Changed] = ()
    untied: Sequence[SheetTable] = ()  # Those of the matched in which the file breaks a tie.


def _has_only_other_details(new: Incoming, old: Stored) -> bool:
    is_same_night = new.night in (None, old.night) and not likeness.is_at_another_time(new, old)
    return bool(new.places) and new.result == old.result and is_same_night


@gc_paused()
def sort_out(
    season: Season,
    sheet: Sheet,
    tables: list[SheetTable],
    identity: Callable[[str], str],
    as_new: bool = False,
) -> Sorted:
    """A table with problems is not given back, but its stored twin is then no other's."""
    if not (season.pk and season.tables.exists()):
        return Sorted([(table, False) for table in tables if not table.problems], {})
    comparison = _Comparison(season, sheet, tables, identity)
    if any(table.played_at for table in tables):
        sure = comparison.compare_dated()
    else:
        sure = comparison.compare_undated(as_new)
    lacking, matched, changed = [], {}, []
    for new in comparison.incoming:
        table, old = new.table, new.twin
        if table.problems:
            continue
        if not old:
            lacking.append((table, False))
        elif not new.is_changed or (old.source in sure and _has_only_other_details(new, old)):
            matched[old.id] = table
        else:
            lacking.append((table, True))
            changed.append(Changed(table, old.id, bool(old.key)))
    untied = [new.table for new in comparison.incoming if new.breaks_a_tie]
    return Sorted(lacking, matched, changed, untied)


def sort_adjustments(
    season: Season, entries: list[SheetAdjustment], identity: Callable[[str], str] = name_key
) -> list[tuple[SheetAdjustment, bool]]:
    """Those that the season lacks, each with whether it looks like an imported one, changed."""
    under: dict[Hashable, list[int]] = defaultdict(list)
    for old in season.adjustments.select_related("player") if season.pk and entries else ():
        whose, reason = (old.player.key, old.played_at), names.tidy(old.reason)
        marks: list[Hashable] = [old.import_key, (whose, old.hundredths, reason)]
        if old.import_key:
            marks += [(whose, old.hundredths), (whose, reason)]
        for mark in marks:
            under[mark].append(old.pk)
    taken: set[int] = set()

    def take(*marks: Hashable) -> bool:
        twin = next((pk for mark in marks for pk in under[mark] if pk not in taken), None)
        if twin:
            taken.add(twin)
        return bool(twin)

    def owner(entry: SheetAdjustment) -> Hashable:
        return identity(entry.name), entry.played_at

    lacking = [
        entry
        for entry in entries
        if not take(adjustment_key(entry), (owner(entry), entry.hundredths, entry.reason))
    ]
    return [
        (entry, take((owner(entry), entry.hundredths), (owner(entry), entry.reason)))
        for entry in lacking
    ]
