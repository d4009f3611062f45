"""Who plays with whom, and who had a bye. Partners' seats get the same `side`."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial

from django.utils.translation import gettext as _

from league.files.cells import Cell, parsed
from league.files.text import quoted
from league.importing import grouping, words
from league.importing.grouping import Blocks, Seats
from league.importing.mapping import DECIDING, OF_SIDES, SEATS, Role, Shape
from league.importing.options import Options, Question, answers
from league.importing.page import Draft, Page, Problem, Seat
from league.importing.seats import as_answered, joined_names, name_question
from league.importing.tables import FileTable
from league.rules import names, scoring
from league.rules.scoring import DNF


def _is_nobody(page: Page, name: Cell) -> bool:
    """Somebody may really be called Bye."""
    if not words.is_bye(name) or name.key in page.options.known_names:
        return False
    return page.options.answers.get(name_question(name)) != "yes"


def _mentions_a_bye(page: Page) -> bool:
    columns = page.columns(*SEATS, *DECIDING, *OF_SIDES)
    return any(any(map(words.is_bye, set(column.filled))) for column in columns)


def _sharing(page: Page, seat: Seat, people: list[Cell]) -> Seats:
    """A seat with the same result for each of these. Knockouts and rebuys stay with `seat`."""
    seats = (Seat(seat.row, n, seat.place, seat.score, column=seat.column) for n in people)
    found = (as_answered(each, page.options.answers) for each in seats if not each.name.is_blank)
    return [each._replace(side=seat.side) for each in found if each]


def _partners(page: Page, seat: Seat) -> Seats:
    named = [seat.row.cells[column] for column in page.partners.get(seat.column, ())]
    return _sharing(page, seat, [name for name in named if not words.is_bye(name)])


def _opponents(page: Page, seat: Seat) -> list[Cell]:
    cells = (seat.row.cells[column] for column in page.mapping.columns(Role.OPPONENT))
    named = [name for cell in cells for name in joined_names(cell) if not words.is_bye(name)]
    return [each.name for each in _sharing(page, seat, named)]


def _with_its_side(page: Page, seat: Seat) -> Seat:
    if page.ranks_alone:
        return seat._replace(side="")
    if partners := _partners(page, seat):
        return seat._replace(side="\n".join(sorted(each.name.key for each in [seat, *partners])))
    label = parsed(seat.side)
    return seat._replace(side="" if label.is_blank else label.label.casefold())


def _keys(seats: Seats) -> set[str]:
    return {part.key for seat in seats for part in joined_names(seat.name)}


def _by_opponents(page: Page, seats: Seats) -> Blocks:
    """Rows that name the same people are a table. Someone's second such row is a rematch."""
    tables, turns = defaultdict(list), Counter[Hashable]()
    for seat in seats:
        opponents = (name.key for name in _opponents(page, seat))
        everyone = frozenset([*_keys([seat, *_partners(page, seat)]), *opponents])
        turns[everyone, seat.name.key] += 1
        tables[everyone, turns[everyone, seat.name.key]].append(seat)
    return list(tables.values())


def grouped(page: Page, rows: list[Draft]) -> list[Draft]:
    """Where a row is a player. A bye has no table, so its rows are set apart first."""
    if not (page.mapping.has(*OF_SIDES) or _mentions_a_bye(page)):
        return grouping.grouped(page, rows)
    others = page.mapping.columns(Role.PARTNER, Role.OPPONENT)
    has_opponents = page.mapping.has(Role.OPPONENT)
    games: list[Draft] = []
    byes: dict[Hashable, Draft] = {}
    turns = Counter[Hashable]()
    for draft in rows:
        [seat] = draft.seats = [_with_its_side(page, draft.seats[0])]
        named = [seat.row.cells[column] for column in others]
        meets_nobody = any(map(words.is_bye, named)) and not _opponents(page, seat)
        has_sat_out = others and all(cell.is_blank for cell in [*named, seat.result])
        if has_opponents and (has_sat_out or _is_nobody(page, seat.name)):
            page.statistics[draft.row] = seat.name
        elif meets_nobody or words.is_bye(seat.result):
            # In our own export, each bye has a number as a table has.
            whose = "" if page.grid.is_standard and draft.label else seat.side or draft.row
            where = (draft.played_at, draft.label, draft.round, whose)
            turns[where, seat.name.key] += 1
            turn = (where, turns[where, seat.name.key])
            byes.setdefault(turn, replace(draft, seats=[], is_bye=True)).seats.append(seat)
        else:
            games.append(draft)
    tables = grouping.grouped(page, games, partial(_by_opponents, page) if has_opponents else None)
    return sorted([*tables, *byes.values()], key=lambda draft: draft.row) if byes else tables


def _with_partners(page: Page, draft: Draft) -> Seats:
    """A partner who has no row of their own shares the result of whoever names them."""
    seats = list(draft.seats)
    seated = {(seat.name.key, seat.side) for seat in seats}
    for seat in draft.seats if not page.ranks_alone else ():
        for partner in _partners(page, seat):
            if page.shape is not Shape.ROWS or (partner.name.key, partner.side) not in seated:
                seated.add((partner.name.key, partner.side))
                seats.append(partner)
    return seats


def _names_of_sides(page: Page) -> set[Cell]:
    """`Ada & Bram` is two players and `Salt & Pepper` one team, which only the others can show."""
    said, known = page.options.answers.get("joined"), page.options.known_names
    rows = {seat.name: seat.row.number for draft in page.drafts[::-1] for seat in draft.seats}
    named = [name for name in sorted(rows, key=rows.__getitem__) if name and not words.is_bye(name)]
    members = {name: joined_names(name) for name in named}
    joined = [name for name, own in members.items() if own[1:] and all(m.is_name for m in own)]
    if said == "one" or not joined:
        return set()
    if page.options.side_size > 1:
        return set(joined)
    spellings = {name.key: own for name, own in members.items()}
    counts = Counter(member.key for own in spellings.values() for member in own)
    # Their members also play alone, with others, or in another order.
    shown = [n for n in joined if all(counts[m.key] > 1 or m.key in known for m in members[n])]
    doubted = joined if 2 * len(joined) > len(named) else shown
    if not (said or len({name.key for name in doubted}.difference(known)) * 2 > len(doubted)):
        return set()  # They have been imported as teams before.
    if said or (joined == named and 2 * len(shown) >= len(joined)):
        return set(doubted)
    message = _("In row %(row)s, is %(name)s a side of several players, or one name?")
    choices = answers("joined", sides=_("Several players"), one=_("One name"))
    raise Question(message % {"row": rows[doubted[0]], "name": quoted(doubted[0])}, choices)


def _split(page: Page, seat: Seat) -> Seats:
    first, *others = _sharing(page, seat._replace(side=seat.name.key), joined_names(seat.name))
    return [seat._replace(name=first.name, side=first.side), *others]


def _with_blanks_filled(seats: Seats) -> Seats:
    """A side's result may be written once."""
    told = {seat.side: seat for seat in seats if seat.side and not seat.result.is_blank}
    return [
        seat._replace(place=told[seat.side].place, score=told[seat.side].score)
        if seat.result.is_blank and seat.side in told
        else seat
        for seat in seats
    ]


def _absent_opponents(page: Page, draft: Draft) -> Iterator[Problem]:
    """Any of a row's names may be the slip, so it lists them all."""
    seated = _keys(draft.seats)
    for seat in draft.seats:
        opponents = _opponents(page, seat)
        if absent := [quoted(name) for name in opponents if name.key not in seated]:
            text = _("This row has %(names)s at one table, and no row of %(name)s does.")
            everyone = [seat.name, *(each.name for each in _partners(page, seat)), *opponents]
            seen = {"names": names.listed(map(quoted, everyone)), "name": absent[0]}
            yield Problem(seat.row.number, f"{text % seen} " + _("Check the names."))
            return


def _is_a_bye(page: Page, seats: Seats) -> bool:
    """Whether one side is all that is left, without those called Bye."""
    if not any(_is_nobody(page, seat.name) or words.is_bye(seat.result) for seat in seats):
        return False
    people = (seat for seat in seats if seat.name and not _is_nobody(page, seat.name))
    return len({seat.side or seat.name.key for seat in people}) < 2


def add_sides(page: Page) -> list[Draft]:
    """Seats everyone whom the page's tables name, and takes out the byes, which it returns."""
    if page.partners or page.mapping.has(Role.SIDE):
        for draft in page.drafts:
            draft.seats = [_with_its_side(page, seat) for seat in draft.seats]
            draft.seats = _with_blanks_filled(_with_partners(page, draft))
    if joined := _names_of_sides(page):
        for draft in page.drafts:
            split = (_split(page, s) if s.name in joined else [s] for s in draft.seats)
            draft.seats = [seat for seats in split for seat in seats]
    for draft in page.drafts if page.mapping.has(Role.OPPONENT) else ():
        draft.problems = [*draft.problems, *_absent_opponents(page, draft)]
    byes = []
    for draft in page.drafts if page.shape is not Shape.PLAYERS and _mentions_a_bye(page) else ():
        if draft.is_bye or _is_a_bye(page, draft.seats):
            draft.is_bye = True
            people = [seat for seat in draft.seats if seat.name and not _is_nobody(page, seat.name)]
            draft.seats = [Seat(seat.row, seat.name, parsed("1")) for seat in people]
            byes += [draft] if people else []
    page.drafts = [draft for draft in page.drafts if not draft.is_bye]
    return byes


def differing(row: int, one: str, other: str) -> str:
    message = _("In row %(row)s, %(one)s and %(other)s are partners, and their results differ.")
    seen = message % {"row": row, "one": quoted(one), "other": quoted(other)}
    return f"{seen} " + _("What counts?")


def share_results(table: FileTable, options: Options) -> None:
    """Asks where partners' differ. The plan lists any that are left so as problems."""
    said, orders, details = options.answers.get("partners"), table.orders, table.details

    def result(seat: int) -> tuple[int, float]:
        score = float(details[seat].score or 0)
        return orders[seat], score if options.low_wins else -score

    for side in scoring.sides_of(details) if said != "slip" else ():
        best, worst = min(side, key=result), max(side, key=result)
        if result(best) != result(worst) and said != "best":
            choices = answers(
                "partners",
                best=_("The better result, for the whole side"),
                alone=_("Rank each player by their own result"),
                slip=_("It is a slip, to list as a problem"),
            )
            raise Question(differing(table.row, table.names[best], table.names[worst]), choices)
        for seat in side:
            orders[seat] = orders[best]
            details[seat] = details[seat]._replace(score=details[best].score)
    table.places, table.unfinished = scoring.finishes(orders), orders.count(DNF)
