"""Makes one table of its seats, and names whatever is wrong with it."""

from collections import Counter, defaultdict
from datetime import datetime
from decimal import Decimal

from django.utils.translation import gettext as _

from league.errors import Refused
from league.importing.sheets import cells, extras, splitting
from league.importing.sheets.cells import quoted
from league.importing.sheets.options import Options
from league.importing.sheets.shapes import Seat
from league.importing.sheets.sheet import Problem, Sheet, SheetAdjustment, SheetTable
from league.rules import names, scoring

MAX_ADJUSTMENT = 10**7
LONGEST_LABEL, LONGEST_REASON = 40, 200
UNFINISHED = Decimal("Infinity")  # Sorts after any place or score.


@cells.remembered
def _name_and_key(cell: str) -> tuple[str, str]:
    name = names.checked(cells.unguard(cell))
    return name, names.key(name)


def _name(cell: str) -> tuple[str, str, str]:
    """A cell's name and key, or its fault. That is in one reader's language, so it is not kept."""
    try:
        name, key = _name_and_key(cell)
    except Refused as refusal:
        return "", "", str(refusal)
    return name, key, ""


def _ranking(seat: Seat, by_place: bool, decimal: str, low_wins: bool) -> Decimal | str:
    """A value that sorts the winner first, or what is wrong."""
    cell = seat.place if by_place else seat.score
    if cells.is_unfinished(seat.place or seat.score):
        return UNFINISHED
    value = cells.place(cell) if by_place else cells.number(cell, decimal)
    if value is not None:
        return value if by_place or low_wins else -value
    if cell:
        message = _("%(cell)s is not a place.") if by_place else _("%(cell)s is not a score.")
    elif by_place:
        message = _("The place of %(name)s is missing.")
    elif seat.winner:
        message = _("It is not clear whether %(name)s has won.")
    else:
        message = _("The score of %(name)s is missing.")
    return message % {"cell": quoted(cell), "name": quoted(seat.name)}


def _start_again(places: list[Decimal]) -> bool:
    """Each place as often as the next, and not side by side as a team's would be."""
    if len(places) < splitting.TWO_TABLES or places == sorted(places):
        return False
    counts = Counter(places)
    is_even = len(set(counts.values())) == 1 and 2 < len(counts) < len(places)
    return is_even and counts.keys() == set(range(1, len(counts) + 1))


def table_of(
    seats: list[Seat], played_at: datetime | None, by_place: bool, decimal: str, options: Options
) -> SheetTable:
    # By each player's key.
    best: dict[str, Decimal] = {}
    spelled: dict[str, str] = {}
    entries: dict[str, list[Seat]] = defaultdict(list)
    problems = []
    for seat in seats:
        name, key, fault = _name(seat.name)
        value = _ranking(seat, by_place, decimal, options.low_wins)
        if fault:
            problems.append(Problem(seat.row, fault))
        if isinstance(value, str):
            problems.append(Problem(seat.row, value))
        elif key in best and not options.reentries:
            text = _("%(name)s is at this table twice.") % {"name": name}
            problems.append(Problem(seat.row, text, "reentries"))
        elif key and (key not in best or value < best[key]):
            best[key] = value
            spelled[key] = name
            entries[key].insert(0, seat)
        elif key:
            entries[key].append(seat)
    if len(best) > 1 and len(seats) >= 2 * len(best) and not options.reentries:
        # These are several games, so keeping each one's best finish would be a misreading.
        problems = [problem._replace(kind="") for problem in problems]
    problems += dict.fromkeys(Problem(seat.row, seat.fault) for seat in seats if seat.fault)
    values = list(best.values())
    if by_place and _start_again(values):
        text = _("The places start again, as at a second table. Give each table a number.")
        problems.append(Problem(seats[0].row, text))
    places = scoring.finishes(values)
    seated = list(spelled.values())
    detail = "" if by_place else repr(sorted(map(float, values)))
    label = seats[0].label[:LONGEST_LABEL]
    problems += _outgrown(seats[0].row, label, LONGEST_LABEL)
    for role in ("game", "venue"):
        problems += _outgrown(seats[0].row, extras.written(seats, role), extras.LONGEST_NAME)
    if not played_at:
        detail += label  # As written, because the keys of earlier imports were made so.
    table = SheetTable(seats[0].row, names.tidy(label), played_at, seated, places, problems, detail)
    table.extras = extras.of_table(entries.values(), decimal)
    table.round = seats[0].round
    table.unfinished = values.count(UNFINISHED)
    return table


def _outgrown(row: int, cell: str, most: int) -> list[Problem]:
    """Tidying can lengthen a text that fits as it is written."""
    count = len(names.tidy(cell[:most]))
    if count <= most:
        return []
    text = _("%(cell)s counts as %(count)s characters. The most is %(most)s.")
    return [Problem(row, text % {"cell": quoted(cell), "count": count, "most": most})]


def add_adjustment(sheet: Sheet, seat: Seat, played_at: datetime | None) -> None:
    name, _key, fault = _name(seat.name)
    points = cells.number(seat.adjustment)
    points = cells.number(seat.adjustment, "comma") if points is None else points
    if points is None or abs(points) >= MAX_ADJUSTMENT:
        text = _("%(cell)s is not a number of points.") % {"cell": quoted(seat.adjustment)}
        sheet.problems.append(Problem(seat.row, text))
    elif fault or not played_at:
        sheet.problems.append(Problem(seat.row, fault or _("An adjustment needs a date.")))
    elif outgrown := _outgrown(seat.row, cells.unguard(seat.reason), LONGEST_REASON):
        sheet.problems += outgrown
    else:
        reason = names.tidy(cells.unguard(seat.reason))[:LONGEST_REASON]
        hundredths = scoring.as_hundredths(points)
        sheet.adjustments.append(SheetAdjustment(seat.row, played_at, name, hundredths, reason))
