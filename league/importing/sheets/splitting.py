"""Where one table ends and the next begins, in a row per player without table numbers."""

from collections.abc import Callable, Iterator
from itertools import groupby

from django.utils.translation import gettext as _

from league.importing.sheets import cells, numbers
from league.importing.sheets.cells import quoted
from league.importing.sheets.choices import giving
from league.importing.sheets.options import Options
from league.importing.sheets.questions import Question, answer
from league.importing.sheets.reading import Role
from league.importing.sheets.sample import Sample
from league.importing.sheets.shapes import Seat
from league.rules import names
from league.rules.scoring import FEWEST_SEATS

Seats = list[Seat]
Blocks = list[Seats]
USUAL_SEATS = range(FEWEST_SEATS, 11)
# With fewer rows, a column that halves them is more likely a team's than a table's.
TWO_TABLES = 6


def _cut(seats: Seats, starts_anew: Callable[[Seats, Seat], bool]) -> Blocks:
    blocks = [[seats[0]]]
    for seat in seats[1:]:
        if starts_anew(blocks[-1], seat):
            blocks.append([])
        blocks[-1].append(seat)
    return blocks


def _at_gaps(seats: Seats) -> Blocks:
    return _cut(seats, lambda block, seat: seat.row > block[-1].row + 1)


def _at_first_places(seats: Seats) -> Blocks:
    def is_first(seat: Seat) -> bool:
        return cells.place(seat.place) == 1

    return _cut(seats, lambda block, seat: is_first(seat) and not is_first(block[-1]))


def _at_repeats(seats: Seats) -> Blocks:
    blocks: list[dict[str, Seat]] = [{}]
    for seat in seats:
        if (key := names.key(seat.name)) in blocks[-1]:
            blocks.append({})
        blocks[-1][key] = seat
    return [list(block.values()) for block in blocks]


def _every(size: int, seats: Seats) -> Blocks:
    return [seats[start : start + size] for start in range(0, len(seats), size)]


def _second_winner(seats: Seats) -> Seat | None:
    """Two winners with different scores have won two games."""
    winners = [seat for seat in seats if cells.outcome(seat.winner) == cells.WIN]
    return next((seat for seat in winners if seat.score != winners[0].score), None)


def _are_tables(blocks: Blocks) -> bool:
    """Whether each has different players, and nothing in it speaks of more or less than a game."""
    return all(
        len({names.key(seat.name) for seat in block}) == len(block) >= FEWEST_SEATS
        and (not block[0].place or numbers.are_places([seat.place for seat in block]))
        and not _second_winner(block)
        for block in blocks
    )


def _evident(groups: Blocks) -> list[Blocks] | None:
    """The cuts that the file itself shows: empty rows, places, or names in equal rounds."""
    is_placed = all(seat.place for seats in groups for seat in seats)
    for cut in (_at_gaps, _at_first_places, _at_repeats):
        found = [cut(seats) for seats in groups]
        blocks = [block for own in found for block in own]
        is_borne_out = cut is _at_gaps or is_placed or len(set(map(len, blocks))) == 1
        if len(blocks) > len(groups) and is_borne_out and _are_tables(blocks):
            return found
    return None


def _serving(sample: Sample, groups: Blocks) -> Iterator[tuple[int, list[Blocks]]]:
    """The unused columns that part the rows as table numbers would, and how."""
    for column in sample.unused():

        def cell(seat: Seat, column: int = column) -> str:
            return sample.cell(seat.row, column)

        found = [[list(run) for _cell, run in groupby(seats, cell)] for seats in groups]
        blocks = [block for own in found for block in own]
        is_even = len(set(map(len, blocks))) == 1 and len(blocks[0]) > FEWEST_SEATS
        is_placed = all(block[0].place for block in blocks)
        has_repeats = any(len(_at_repeats(seats)) > 1 for seats in groups[:1])
        if (
            len(blocks) > len(groups)
            and (is_even or is_placed or has_repeats)
            and _are_tables(blocks)
        ):
            yield column, found


def _ask(sample: Sample, groups: Blocks, serving: list[int], options: Options) -> Question:
    choices = [
        giving(
            _("%(column)s tells the tables apart") % {"column": sample.called(column)},
            Role.TABLE,
            column,
            sample.layout,
            options,
        )
        for column in serving
    ]
    repeated = [blocks[1][0] for blocks in map(_at_repeats, groups) if blocks[1:]]
    if serving and not repeated:
        row, cell = sample.first(serving[0])
        message = _(
            "No column is headed as the table's number, but %(column)s parts the rows as one "
            "would: row %(row)s has %(cell)s. Does it tell the tables apart?"
        )
        choices.append(answer(_("No, they all play together"), "tables", "one"))
        seen = {"column": sample.called(serving[0]), "row": row, "cell": quoted(cell)}
        return Question(message % seen, choices, row)
    if not serving:
        for size in USUAL_SEATS:
            fits = not any(len(seats) % size for seats in groups)
            if fits and all(_are_tables(_every(size, seats)) for seats in groups):
                label = _("Every %(count)s rows are a table") % {"count": size}
                choices.append(answer(label, "tables", str(size)))
        if all(_are_tables(_at_repeats(seats)) for seats in groups):
            choices.append(answer(_("A repeated name starts the next table"), "tables", "repeats"))
    if repeated:
        seat = repeated[0]
        message = _(
            "%(name)s plays again in row %(row)s, and no column is headed as the table's number. "
            "Where does one table end, and the next begin?"
        )
    else:
        seat = next(filter(None, map(_second_winner, groups)))
        message = _(
            "%(name)s is a second winner in row %(row)s, and no column is headed as the table's "
            "number. Where does one table end, and the next begin?"
        )
        choices.append(answer(_("They all play together"), "tables", "one"))
    flag = "" if choices else "--column table=HEADER"
    return Question(
        message % {"name": quoted(seat.name), "row": seat.row}, choices, seat.row, flag=flag
    )


def _mostly_repeats(groups: Blocks) -> bool:
    """A few at one table are re-entries."""
    return any(
        3 * len({names.key(seat.name) for seat in seats}) <= 2 * len(seats) for seats in groups
    )


def is_needed(sample: Sample) -> bool:
    """A game's name is no number: it may be played twice in a night. Nor is a round's."""
    table = sample.roles.get("table")
    if table is None or table == sample.layout.extras.get("game"):
        return True
    return sample.words[table].startswith(("round", "runde", "week", "night"))


def split(sample: Sample, groups: Blocks, options: Options) -> list[Blocks]:
    """The tables in each group of rows that share a date."""
    said, whole = options.answers.get("tables", ""), [[seats] for seats in groups]
    if said == "repeats":
        return list(map(_at_repeats, groups))
    if said.isdecimal() and int(said):
        return [_every(int(said), seats) for seats in groups]
    # A round's number sets rows apart as a date does.
    is_dated = any(seats[0].date for seats in groups) or len({s[0].label for s in groups}) > 1
    is_placed = all(
        numbers.are_places([seat.place for seat in seats]) and len(_at_first_places(seats)) == 1
        for seats in groups
    )
    if said or (is_dated and (is_placed or options.reentries)):
        return whole
    has_repeats = any(len(_at_repeats(seats)) > 1 for seats in groups)
    is_large = any(len(seats) >= TWO_TABLES for seats in groups)
    has_winners = any(map(_second_winner, groups))
    if is_dated and not (has_repeats or is_large or has_winners):
        return whole
    serving, evident = dict(_serving(sample, groups)), _evident(groups)
    if evident and (not serving or evident in serving.values()):
        return evident
    are_games = has_repeats and not is_placed and (not is_dated or _mostly_repeats(groups))
    if serving or are_games or has_winners:
        raise _ask(sample, groups, list(serving), options)
    return whole
