"""What a file has been read as: its tables, whatever is wrong with each, and their keys."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from league.errors import Refused
from league.files.cells import Cell, parsed
from league.files.text import quoted, unguard
from league.importing.mapping import Role
from league.importing.options import Options
from league.importing.page import Draft, Page, Problem, Seat
from league.rules import names, scoring
from league.rules.scoring import DNF, NO_DETAILS, Details

LONGEST_LABEL, LONGEST_NAME, LONGEST_REASON = 40, 80, 200
LARGEST_SCORE, MOST_COUNTED, LARGEST_MULTIPLIER, LARGEST_ADJUSTMENT = 10**11, 32_767, 1000, 10**7
UNFINISHED = Decimal("Infinity")  # Sorts after any place or score.
KEY_LENGTH = 20
name_key = lru_cache(maxsize=50_000)(names.key)


def fingerprint(moment: datetime | None, facts: Iterable[tuple[Any, ...]]) -> str:
    """Imports have stored these since the first release, so how one is made must not change."""
    text = repr((moment and moment.isoformat(), sorted(facts)))
    return hashlib.sha256(text.encode()).hexdigest()[:KEY_LENGTH]


@dataclass(slots=True, eq=False)
class FileTable:
    row: int
    played_at: datetime | None
    names: list[str]
    places: list[int]
    details: list[Details]
    unfinished: int = 0  # How many did not finish. They share the last place.
    label: str = ""
    round: str = ""
    game: str = ""
    venue: str = ""
    multiplier: Decimal | None = None
    is_bye: bool = False
    # What tells it from another game with the same places: its scores and, undated, its number.
    distinction: str = ""
    problems: list[Problem] = field(default_factory=list)
    # Cells that are left out, by their roles. They stop it only where the points depend on them.
    unread: list[tuple[Role, Problem]] = field(default_factory=list)

    @property
    def key(self) -> str:
        key = fingerprint(self.played_at, zip(map(name_key, self.names), self.places, strict=True))
        return key + (fingerprint(None, [(self.distinction,)])[:12] if self.distinction else "")

    @property
    def orders(self) -> list[int]:
        """Its places as the rules take them."""
        finishers = len(self.places) - self.unfinished
        return [place if place <= finishers else DNF for place in self.places]

    @property
    def seats(self) -> list[tuple[int | None, str, str]]:
        """For a preview: each side's place, names and score, winner first. DNF has no place."""
        if self.is_bye:
            return [(1, names.together(self.names), _("Bye"))]
        orders = self.orders
        sides = sorted(scoring.sides_of(self.details), key=lambda side: orders[side[0]])
        places = scoring.finishes([orders[side[0]] for side in sides])
        return [
            (
                None if orders[side[0]] == DNF else place,
                names.together(self.names[seat] for seat in side),
                scoring.plainly(self.details[side[0]].score),
            )
            for place, side in zip(places, sides, strict=True)
        ]


class FileAdjustment(NamedTuple):
    row: int
    played_at: datetime
    name: str
    hundredths: int
    reason: str

    @property
    def key(self) -> str:
        return fingerprint(self.played_at, [(name_key(self.name), self.hundredths, self.reason)])


@dataclass
class Sheet:
    digest: str  # Of its cells, to know the same file when it comes with other options.
    understood: str = ""  # Its shape, and what decides its tables.
    tables: list[FileTable] = field(default_factory=list)
    adjustments: list[FileAdjustment] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # Of rows that are no table's.
    notes: list[str] = field(default_factory=list)
    date_order: str = ""
    leaves_sides_out: bool = False  # It has some, and is read without them.

    @cached_property
    def side_size(self) -> int:
        """The size that all its sides have, or else 1."""
        sizes: set[int] = set()
        for table in (table for table in self.tables if not (table.is_bye or table.problems)):
            sizes.update(map(len, scoring.sides_of(table.details)))
            if 1 in sizes:
                break
        return sizes.pop() if len(sizes) == 1 and max(sizes) <= scoring.LARGEST_SIDE else 1


@lru_cache(maxsize=50_000)
def _checked_name(cell: str) -> str:
    return names.checked(unguard(cell))


def _stored(value: Decimal | None) -> Decimal | None:
    """To the four decimals that are stored."""
    if value is None or abs(value) >= LARGEST_SCORE - 1:
        return None
    return Decimal(scoring.plainly(value.quantize(Decimal("0.0001"), ROUND_HALF_UP)))


def _value(cell: Cell, decimal: str) -> Decimal | None:
    return _stored(cell.number if cell.numbers[decimal] is None else cell.numbers[decimal])


def _too_long(text: str, most: int) -> str:
    """What is wrong, if anything. Tidying can lengthen a text that fits as it is written."""
    if len(tidy := text and names.tidy(text)) <= most:
        return ""
    message = _("%(cell)s counts as %(count)s characters. The most is %(most)s.")
    return message % {"cell": quoted(text), "count": len(tidy), "most": most}


def _rank(seat: Seat, by_place: bool, decimal: str, low_wins: bool) -> Decimal:
    """A value that sorts the winner first."""
    cell = seat.place if by_place else seat.score
    if seat.result.is_unfinished:
        return UNFINISHED
    value = cell.place if by_place else cell.numbers[decimal]
    if value is not None:
        return value if by_place or low_wins else -value
    if cell:
        message = _("%(cell)s is not a place.") if by_place else _("%(cell)s is not a score.")
    else:
        message = _("The result of %(name)s is missing.")
    raise Refused(message % {"cell": quoted(cell), "name": quoted(seat.name)})


def _details(entries: list[Seat], decimal: str, table: FileTable) -> Details:
    """Of one player: the score of their best finish, and their counts over all their entries."""
    best, totals = entries[0], Counter[str]()
    score = _value(best.score, decimal)
    if score is None and not (best.score.is_blank or best.score.is_unfinished):
        text = _("%(cell)s is not a score that can be kept.") % {"cell": quoted(best.score)}
        table.unread.append((Role.SCORE, Problem(best.row.number, text)))
    for seat in entries:
        for role, cell in ((Role.KNOCKOUTS, seat.knockouts), (Role.REBUYS, seat.rebuys)):
            count = cell.number
            if count is not None and 0 <= count <= MOST_COUNTED - totals[role] and not count % 1:
                totals[role] += int(count)
            elif not cell.is_blank:
                text = _("%(cell)s is not a whole number from 0 up.") % {"cell": quoted(cell)}
                table.unread.append((role, Problem(seat.row.number, text)))
    return Details(score, **totals)


def table_of(draft: Draft, decimal: str, options: Options) -> FileTable:
    """It goes by the places if it has any, and otherwise by the scores."""
    finished = [seat for seat in draft.seats if not seat.place.is_unfinished]
    by_place = any(seat.place for seat in finished) or not finished
    problems = list(draft.problems)
    entries: dict[str, list[tuple[Decimal, str, Seat]]] = defaultdict(list)
    for seat in draft.seats:
        try:
            name, rank = _checked_name(seat.name), _rank(seat, by_place, decimal, options.low_wins)
        except Refused as refusal:
            problems.append(Problem(seat.row.number, str(refusal)))
            continue
        earlier = entries.get(seat.name.key)
        if earlier and seat.side != earlier[0][2].side:
            text = _("%(name)s is on two sides at this table.") % {"name": name}
            problems.append(Problem(seat.row.number, text))
        elif earlier and not options.reentries:
            # Where everyone repeats, these are several games, which no option should merge.
            are_few = len(draft.seats) < 2 * len({seat.name.key for seat in draft.seats})
            text = _("%(name)s is at this table twice.") % {"name": name}
            problems.append(Problem(seat.row.number, text, "reentries" if are_few else ""))
        entries[seat.name.key].append((rank, name, seat))
    for own in entries.values():
        own.sort(key=lambda entry: entry[0])
    ranks = [own[0][0] for own in entries.values()]
    table = FileTable(
        draft.row,
        draft.played_at,
        [own[0][1] for own in entries.values()],
        scoring.finishes(ranks),
        [NO_DETAILS] * len(ranks),
        ranks.count(UNFINISHED),
        round=draft.round,
        distinction="bye" * draft.is_bye if by_place else repr(sorted(map(float, ranks))),
        problems=problems,
        is_bye=draft.is_bye,
    )
    if any(seat.score or seat.knockouts or seat.rebuys for seat in draft.seats):
        seated = ([seat for _rank, _name, seat in own] for own in entries.values())
        table.details = [_details(own, decimal, table) for own in seated]
    sides = [own[0][2].side or seat for seat, own in enumerate(entries.values())]
    if len(set(sides)) < len(sides):
        numbers = {side: number for number, side in enumerate(dict.fromkeys(sides), 1)}
        sided = zip(table.details, sides, strict=True)
        table.details = [own._replace(side=numbers[side]) for own, side in sided]
    elif by_place and _start_again(ranks):
        text = _("The places start again, as at a second table. Give each table a number.")
        problems.append(Problem(draft.row, text))
    return table


def _start_again(places: list[Decimal]) -> bool:
    """Each place as often as the next, and not side by side as a team's would be."""
    if len(places) < 6 or places == sorted(places):
        return False
    counts = Counter(places)
    is_even = len(set(counts.values())) == 1 and 2 < len(counts) < len(places)
    return is_even and counts.keys() == set(range(1, len(counts) + 1))


def fitting(table: FileTable, text: str, most: int) -> str:
    """A label, game or venue is never cut. One that is too long stops its table."""
    if fault := _too_long(text, most):
        table.unread.append((Role.TABLE, Problem(table.row, fault)))
    return "" if fault else text and names.tidy(text)


def _add_multiplier(table: FileTable, cells: dict[int, Cell], decimal: str) -> None:
    for row, cell in cells.items():
        value = _value(parsed(cell.strip("xX× ")), decimal)
        value = _stored(value / 100) if value is not None and cell.endswith("%") else value
        if value is None or not 0 <= value <= LARGEST_MULTIPLIER:
            text = _("%(cell)s is not a multiplier from 0 to 1,000.")
        elif table.multiplier not in (None, value):
            text = _("A table has one multiplier, and %(cell)s differs from the one above.")
        else:
            table.multiplier = value
            continue
        table.unread.append((Role.MULTIPLIER, Problem(row, text % {"cell": quoted(cell)})))
        table.multiplier = None
        return


def table_on(page: Page, draft: Draft, decimal: str) -> FileTable:
    """With what its rows say of the table as a whole."""
    table = table_of(draft, decimal, page.options)

    def written(role: Role) -> dict[int, Cell]:
        rows = (seat.row for seat in draft.seats) if role in page.first else ()
        return {row.number: c for row in rows if not (c := page.cell(row, role)).is_blank}

    game, venue = (next(iter(written(role).values()), "") for role in (Role.GAME, Role.VENUE))
    table.game = fitting(table, unguard(game), LONGEST_NAME)
    table.venue = fitting(table, unguard(venue), LONGEST_NAME)
    _add_multiplier(table, written(Role.MULTIPLIER), decimal)
    # A game's name may be too long for a label, and is kept whole as the game.
    if len(draft.label) <= LONGEST_LABEL or names.tidy(draft.label) != table.game:
        table.label = fitting(table, draft.label, LONGEST_LABEL)
    if not draft.played_at:
        table.distinction += draft.label[:LONGEST_LABEL]
    return table


def without_adjustments(page: Page, sheet: Sheet) -> list[Draft]:
    """Gives them to the sheet, and returns the other rows' drafts."""
    others = []
    for draft in page.drafts:
        [seat], problems = draft.seats, draft.problems
        if seat.result or not (points := page.cell(seat.row, Role.ADJUSTMENT)):
            others.append(draft)
            continue
        reason = unguard(page.cell(seat.row, Role.REASON))
        try:
            if fault := _too_long(reason, LONGEST_REASON):
                raise Refused(fault)
            if points.number is None or abs(points.number) >= LARGEST_ADJUSTMENT:
                raise Refused(_("%(cell)s is not a number of points.") % {"cell": quoted(points)})
            if problems or not draft.played_at:
                raise Refused(problems[0].text if problems else _("An adjustment needs a date."))
            facts = (
                _checked_name(seat.name),
                scoring.as_hundredths(points.number),
                names.tidy(reason),
            )
            sheet.adjustments.append(FileAdjustment(draft.row, draft.played_at, *facts))
        except Refused as refusal:
            sheet.problems.append(Problem(draft.row, str(refusal)))
    return others
