"""A worksheet may hold several blocks of results, side by side or under headers of their own.

They become one list under one header, so that all later steps know only that.
"""

from collections import Counter
from itertools import islice, pairwise

from league.files import limits
from league.files.cells import EMPTY, Cell, date_within, parsed
from league.files.limits import HEADER_WITHIN
from league.importing import words

Cells = list[Cell]


def _names_a_game(cell: Cell) -> bool:
    return words.is_game(cell) or bool(date_within(cell))


def _slices(row: Cells, starts: list[int]) -> list[Cells]:
    return [row[start:end] for start, end in pairwise([*starts, None])]


def _is_nobodys_word(cell: Cell) -> bool:
    """It may be a player, or what one block is called."""
    is_free = cell.is_name and not (words.is_known(cell) or words.is_statistic(cell))
    return is_free or _names_a_game(cell)


def _are_alike(one: Cells, other: Cells) -> bool:
    """Two headers that have something in common, and differ only in who played and when."""
    have_titles = all(any(map(_names_a_game, row[:1])) for row in (one, other))
    shared = {cell.plain for cell in one} & {cell.plain for cell in other}
    differing = (cell for cell in [*one, *other] if cell and cell.plain not in shared)
    return (have_titles or any(shared)) and all(map(_is_nobodys_word, differing))


def starts_in(header: Cells) -> list[int]:
    """The columns at which a header starts, if it stands several times side by side."""
    first = next(filter(None, header), EMPTY)
    starts = [column for column, cell in enumerate(header) if cell.plain == first.plain]
    if len(starts) < 2 or starts[1] - starts[0] < 2 or not words.is_known(first):
        return []
    one, other = starts[:2]
    return starts if _are_alike(header[one:other], header[other:][: other - one]) else []


def _side_by_side(rows: list[Cells], is_said: bool) -> list[int]:
    """Where blocks start that each have a title such as `Game 2`. Of others, a check asks."""
    for above, row in islice(pairwise([[], *filter(any, rows)]), HEADER_WITHIN):
        titled = [column for column, cell in enumerate(above) if cell and _names_a_game(cell)]
        if starts := starts_in(row):
            return starts if is_said or titled[1:] else []
        # Each title may also stand over its own players, or straight over their results.
        if len(titled) == sum(map(bool, above)) > 1 and not any(row[: titled[0]]):
            own = _slices(row, titled)[:2]
            are_seats = (any(c.is_name for c in s) and any(c.is_result for c in s) for s in own)
            if all(are_seats) or (_are_alike(*own) and sum(map(bool, own[0])) > 1):
                return titled
    return []


def one_below_the_other(rows: list[Cells], is_said: bool) -> list[Cells] | None:
    """Blocks that stand side by side, in the order of reading. None, if there are none."""
    if not (starts := _side_by_side(rows, is_said)):
        return None
    limits.check(rows=len(rows) * len(starts))
    # What stands to the left of them all, such as a date, goes with each.
    cut = [[row[: starts[0]] + own for own in _slices(row, starts)] for row in rows]
    headers = [n for n, row in enumerate(rows) if starts_in(row) == starts]
    # A title may have several cells, such as `Game 1`, its date and its host.
    for n in (n - 1 for n in headers if n and not is_said):
        if any(map(_names_a_game, rows[n])):
            cut[n] = [[parsed(" ".join(filter(None, cells)))] for cells in cut[n]]
    # Further down, more blocks may stand side by side. They begin with their titles.
    tops = {0}
    for top in headers[1:]:
        while top and all(sum(map(bool, cells)) < 2 for cells in cut[top - 1]):
            top -= 1
        tops.add(top)
    bands = (cut[top:end] for top, end in pairwise([*sorted(tops), None]))
    return [row for band in bands for block in zip(*band, strict=True) for row in block]


def _heads_players(row: Cells, below: Cells) -> bool:
    over_results = (cell for cell, under in zip(row, below, strict=False) if under.is_result)
    people = (cell for cell in over_results if _is_nobodys_word(cell) and not _names_a_game(cell))
    return not any(cell.is_result for cell in row) and len(list(people)) > 1


def _columns_of(header: Cells) -> list[tuple[str, int]]:
    """Each by its text and its turn, since a text may repeat. A block's title heads no column."""
    seen, found = Counter[str](), []
    for text in ("" if _names_a_game(cell) else cell.plain for cell in header):
        seen[text] += 1
        found.append((text, seen[text]))
    return found


def under_the_first_header(rows: list[Cells]) -> list[Cells]:
    """Each night may have a header with its own players. The first one gets all of them."""
    pairs = enumerate(pairwise(rows))
    top = next((n for n, pair in islice(pairs, HEADER_WITHIN) if _heads_players(*pair)), None)
    # Below a header as wide, it is a row of words, such as each player's deck.
    if top is None or any(sum(map(bool, row)) >= sum(map(bool, rows[top])) for row in rows[:top]):
        return rows
    first = rows[top]
    later = [n for n, (row, below) in pairs if _heads_players(row, below)]
    later = [n for n in later if _are_alike(first, rows[n])]
    if all(rows[n] == first for n in later):
        return rows
    width, body = max(map(len, rows)), []
    header: dict[tuple[str, int], Cell] = {}
    for start, end in pairwise([top, *later, len(rows)]):
        own = rows[start] + [EMPTY] * (width - len(rows[start]))
        columns = _columns_of(own)
        header |= {c: cell for c, cell in zip(columns, own, strict=True) if c not in header}
        limits.check(columns=len(header), cells=len(header) * len(rows))
        body.append(list(filter(_names_a_game, own))[:1])  # Its title stays, as a heading.
        for row in rows[start + 1 : end]:
            cells = dict(zip(columns, row, strict=False))
            body.append([cells.get(column, EMPTY) for column in header])
    return [*rows[:top], list(header.values()), *body[1:]]
