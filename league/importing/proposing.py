"""Proposes a role for each column, where its header and its cells agree on one."""

from collections import defaultdict
from collections.abc import Callable
from itertools import combinations, groupby

from league.importing import words
from league.importing.cells import Cell
from league.importing.grid import Column, Grid
from league.importing.mapping import DECIDING, OF_A_SEAT, SEATS, ColumnMapping, Role, Roles, Shape
from league.importing.options import Options

Columns = list[Column]
LONGEST_RUN = 13  # A column that counts 1, 2, 3… for so long numbers the rows.
_SEAT_WORDS = {"p", "player", "team", "side", "st", "nd", "rd", "th"}


def headed(columns: Columns, role: Role) -> Columns:
    """Those under one of the role's words, the likeliest first."""
    vocabulary = words.OF_ROLE[role]
    found = [column for column in columns if column.header.word in vocabulary]
    return sorted(found, key=lambda column: vocabulary.index(column.header.word))


def _without(columns: Columns, roles: Roles) -> Columns:
    return [column for column in columns if column.index not in roles]


def _giving(role: Role, columns: Columns) -> Roles:
    return {column.index: role for column in columns}


def main_block(grid: Grid) -> Columns:
    """Without a leaderboard that stands to the right of the results, beyond an empty column."""
    runs = groupby(grid.columns, lambda column: bool(column.header or column.filled))
    kept: Columns = []
    for block in (list(run) for is_filled, run in runs if is_filled):
        headers = {column.header.key for column in kept}
        seated = set().union(*(column.names for column in kept))
        height = max((len(column.filled) for column in kept), default=0)
        lists = [
            c for c in block if len(c.names) == len(c.filled) > 0 and not words.is_seat(c.header)
        ]
        is_aside = any(
            c.names <= headers or (c.names <= seated and len(c.filled) != height) for c in lists
        )
        if is_aside and any(column.holds_results for column in block):
            break
        kept += block
    return kept


def _is_a_games_name(cell: Cell) -> bool:
    """`Catan`, and not `3`, `G3` or `Game 3`."""
    return cell.is_name and not words.is_game(cell) and sum(map(str.isalpha, cell)) > 1


def is_standard(grid: Grid) -> bool:
    """Whether it has the columns of our own export, whose meaning is fixed."""
    return {"table", "playedat", "player", "place"} <= {cell.word for cell in grid.header}


def _of_tables(columns: Columns, is_ours: bool) -> Roles:
    """The roles that go with any shape."""
    dated = [
        column for column in headed(columns, Role.PLAYED_AT) if column.mostly(lambda c: c.date)
    ]
    labels = [*headed(columns, Role.TABLE)]
    dated += [column for column in columns if column.holds_dates and column not in labels]
    dated += [column for column in headed(columns, Role.PLAYED_AT) if column.header.word != "data"]
    parts = [column for column in columns if column.header.word in ("year", "month", "day")]
    roles = _giving(Role.PLAYED_AT, dated[:1] or (parts if len(parts) == 3 else []))
    tests: dict[Role, Callable[[Column], object]] = {
        Role.TIME: lambda column: bool(dated) and column.mostly(lambda cell: cell.is_clock),
        Role.GAME: lambda column: (
            is_ours
            or (column.mostly(_is_a_games_name) and not any(map(words.is_game, column.sample)))
        ),
        Role.TABLE: lambda column: column.filled,
        Role.WINNER: lambda column: column.holds_outcomes or column.holds_names,
        Role.VENUE: lambda column: not column.holds_results or is_ours,
        Role.MULTIPLIER: lambda column: True,
    }
    for role, test in tests.items():
        roles |= _giving(role, list(filter(test, headed(_without(columns, roles), role)))[:1])
    rounds = headed(_without(columns, roles), Role.ROUND)
    return roles | _giving(Role.ROUND, [column for column in rounds if column.filled])


def owners(seats: Columns, columns: Columns) -> dict[int, int]:
    """For each seat, which of `columns` is its own: by their headers, or else by their order."""
    having = defaultdict(list)
    for seat in seats:
        for word in set(seat.header.words) - _SEAT_WORDS:
            having[word].append(seat.index)
    named = {}
    for column in columns:
        found = {having[word][0] for word in column.header.words if len(having[word]) == 1}
        if len(found) == 1:
            named[found.pop()] = column.index
    if len(named) == len(columns):
        return named
    if len(seats) == len(columns):
        return {seat.index: column.index for seat, column in zip(seats, columns, strict=True)}
    starts = [seat.index for seat in seats]
    return {max((s for s in starts if s < c.index), default=starts[0]): c.index for c in columns}


def families(seats: Columns, columns: Columns) -> dict[str, Columns]:
    """Columns that say one thing of each seat, as `p1_pts` and `p2_pts` do, by that thing's word."""
    of_seats = _SEAT_WORDS.union(*(seat.header.words for seat in seats))
    found = defaultdict(list)
    for column in columns:
        said = [w for w in column.header.words if w not in of_seats and not w.isdecimal()]
        is_a_place = not said and words.has(column.header, words.OF_ROLE[Role.PLACE])
        if column not in seats and (column.holds_outcomes or not column.holds_names):
            found["place" if is_a_place else "".join(said)].append(column)
    return {word: own for word, own in found.items() if 2 <= len(own) <= len(seats)}


def _agreements(seats: Columns, scores: Columns, winner: Column) -> int:
    """In how many rows the winner has the highest of these."""
    own = owners(seats, scores)
    return sum(
        cells[max(own, key=lambda seat: cells[own[seat]].number or 0)].key
        == cells[winner.index].key
        for _number, cells in winner.grid.body
    )


def _beside(seats: Columns, columns: Columns, winner: Column | None = None) -> Roles:
    """The seats' own columns. Of two kinds of score, the winner shows which decides."""
    found = families(seats, columns)
    roles: Roles = {}
    for role in (Role.PLACE, Role.SCORE, Role.KNOCKOUTS, Role.REBUYS):
        vocabulary = [*words.OF_ROLE[role], *(sorted(words.TALLY) if role is Role.SCORE else [])]
        fitting = [found[word] for word in vocabulary if word in found]
        fitting = [own for own in fitting if any(column.filled for column in own)]
        if winner and role is Role.SCORE:
            fitting.sort(key=lambda own: -_agreements(seats, own, winner))
        roles |= _giving(role, fitting[0] if fitting else [])
    return roles


def _pairs(seats: Columns, columns: Columns, common: Roles) -> Roles:
    """Several columns of names, and their results. It has only the names if it finds none."""
    winner = next((column for column in columns if common.get(column.index) is Role.WINNER), None)
    roles = _giving(Role.PLAYER, seats) | _beside(seats, columns, winner)
    if Role.PLACE in roles.values() or Role.SCORE in roles.values():
        return roles
    after = {seat.index + 1 for seat in seats}
    beside = [c for c in columns if c.index in after and c not in seats and not c.holds_dates]
    beside = [c for c in beside if c.holds_results or c.holds_outcomes or not c.filled]
    unlabelled = [own for word, own in families(seats, columns).items() if word in words.RESULT]
    if unlabelled or len(beside) == len(seats):
        return roles | _giving(Role.RESULT, unlabelled[0] if unlabelled else beside)
    shared = [c for c in _without(columns, common) if c.mostly(lambda cell: cell.both_scores)]
    totals = [c for c in shared if c.header.word in {*words.OF_ROLE[Role.SCORE], *words.RESULT}]
    # Beside a winner, 3-1 may be written from the winner's side.
    return roles | _giving(
        Role.SCORE, totals[:1] or shared if len(seats) == 2 and not winner else []
    )


def _headed_as_seats(columns: Columns) -> Columns:
    """`Player 1` and `Player 2`, or `Red` beside `Red score` and `Blue` beside `Blue score`."""
    named = [c for c in columns if not (c.holds_results or c.holds_dates or words.place(c.header))]
    plain = headed(named, Role.PLAYER)
    scored = {found[0].word for c in columns if (found := words.owned(c.header))}
    kinds = defaultdict(list)
    for column in named:
        word = column.header.word
        is_repeated = column in plain and any(
            other is not column and other.header.word in (word, f"{word}1") for other in named
        )
        has_a_score = not plain and word.removesuffix("player") in scored and column.holds_names
        if words.is_seat(column.header) or is_repeated or has_a_score:
            # "Team 1" may be what "Player 1" plays with.
            kinds[words.has(column.header, words.TEAM)].append(column)
    return next((own for _is_team, own in sorted(kinds.items()) if len(own) > 1), [])


def _sharing_their_names(columns: Columns) -> Columns:
    """Columns in which the same people turn up, though never in both at once."""
    headers = {column.header.key for column in columns}
    named = [c for c in columns if c.holds_names and not (c.holds_outcomes or c.holds_results)]
    named = [c for c in named if c.names.isdisjoint(headers)][:50]
    for column in reversed(named):  # A winner or a host is in the row already.
        others = [other.cells for other in named if other is not column]
        if 2 * sum(cell in row for cell, *row in zip(column.cells, *others, strict=True)) > len(
            column.cells
        ):
            named.remove(column)
    meeting = {
        c for one, other in combinations(named, 2) if one.names & other.names for c in (one, other)
    }
    scored = {column.index - 1 for column in columns if column.holds_results}
    if len(named) > 1 and {column.index for column in named} == scored:
        return named
    return [column for column in named if column in meeting]


def _places(columns: Columns) -> Roles:
    found, before = {}, 0
    for column in columns:
        if place := words.place(column.header, before):
            before = place
            # 0 may fill a place that nobody took.
            if not column.mostly(lambda cell: cell != "0" and (cell.is_result or cell.is_absent)):
                found[column] = place
    if list(found.values()).count(1) > 1:  # Both "Winner" and "1st".
        found = {c: place for c, place in found.items() if not headed([c], Role.WINNER)}
    taken = set(found.values())
    has_two = {1, 2} <= taken or taken == {1, words.LAST_PLACE}
    # "Winner" and "Runner-up" may stand beside a column for each of them.
    headers = {column.header.key for column in columns}
    if not has_two or all(column.names <= headers for column in found):
        return {}
    unfinished = [
        column for column in columns if column.header.is_unfinished and column.holds_names
    ]
    beside = _beside([*found, *unfinished], columns)
    beside = {column: role for column, role in beside.items() if role is not Role.PLACE}
    return beside | _giving(Role.FINISHER, list(found)) | _giving(Role.UNFINISHED, unfinished)


def _rows(columns: Columns, is_the_shape: bool) -> Roles:
    roles: Roles = {}
    for role in (Role.PLACE, Role.SCORE, Role.KNOCKOUTS, Role.REBUYS):
        found = headed(columns, role)
        if role is Role.PLACE:  # "Place" may be a pub, and "Rank in game" is a place.
            found += [
                c
                for c in columns
                if words.has(c.header, words.OF_ROLE[role])
                and not words.has(c.header, words.OTHER_RANK)
                and c.mostly(lambda cell: cell.place)
                and 1 in c.numbers
            ]
            found = [c for c in found if any(not cell.is_name or cell.outcome for cell in c.sample)]
        roles |= _giving(role, found[:1])
    if {Role.PLACE, Role.SCORE}.isdisjoint(roles.values()):
        results = [c for c in columns if c.header.word in words.RESULT and c.holds_results]
        roles |= _giving(Role.RESULT, results[:1])
    kept = [*headed(columns, Role.ADJUSTMENT)[:1], *headed(columns, Role.REASON)[:1]]
    if len(kept) == 2:
        roles |= {kept[0].index: Role.ADJUSTMENT, kept[1].index: Role.REASON}

    named = [c for c in _without(columns, roles) if c.holds_names and not c.holds_outcomes]
    people = headed(columns, Role.PLAYER)
    people = [column for column in people if column.holds_names] or people
    people += [
        c for c in named if words.has(c.header, ["player", "spieler", "jogador", "nickname"])
    ]
    if roles and len(named) == 1 and len(_players(columns)) < 2:
        people += named
    is_only_a_word = people and not roles and not people[0].holds_names
    has_people = people and not is_only_a_word
    return roles | _giving(Role.PLAYER, people[:1]) if has_people or is_the_shape else {}


def _players(columns: Columns) -> Roles:
    """Under a name there are results, or nothing yet."""
    fitting = [
        column
        for column in columns
        if column.header
        and not (column.header.is_date or column.header.number is not None)
        and (column.holds_results or all(cell.is_absent for cell in column.sample))
        and column.numbers[:LONGEST_RUN] != list(range(1, LONGEST_RUN + 1))
    ]
    if all(column.holds_outcomes for column in fitting if column.holds_results):
        fitting = [c for c in columns if c in fitting or (c.holds_outcomes and c.header)]
    own: dict[Role, dict[str, Column]] = defaultdict(dict)
    plain = {}
    parts = {column: words.owned(column.header) for column in fitting}
    for column in sorted(fitting, key=lambda column: -(parts[column] or (0, 0, 0))[2]):
        if (found := parts[column]) and not words.is_statistic(found[0]):
            own[found[1]][found[0].key] = column
        elif not words.is_statistic(column.header):
            plain[column.header.key] = column
    places, scores = own[Role.PLACE], own[Role.SCORE]
    main = places if len(places) > 1 and places.keys() >= scores.keys() else scores
    people = {*plain, *main}
    # "Ada birds" says more about Ada, if others have birds too.
    more = [key for key in plain if key.rpartition(" ")[0] in people]
    endings = [key.rpartition(" ")[2] for key in more]
    for key, ending in zip(more, endings, strict=True):
        if 2 * endings.count(ending) > len(people) - len(more) > 1:
            del plain[key]
    if len(main) > max(len(plain), 1) and main.keys().isdisjoint(plain):
        plain = main
    roles = _giving(Role.RESULTS, list(plain.values()))
    are_places = all(max(column.numbers, default=1) <= len(plain) for column in plain.values())
    for role in (*[Role.SCORE] * are_places, Role.KNOCKOUTS, Role.REBUYS):
        roles = _giving(role, [c for key, c in own[role].items() if key in plain]) | roles
    return roles


def possible_scores(grid: Grid, roles: Roles) -> Columns:
    """In a sheet that has no scores: spare numbers, one for each column of names."""
    seats = [
        column for column in grid.columns if roles.get(column.index) in SEATS and column.filled
    ]
    spare = [c for c in _without(grid.columns, roles) if c.holds_results and c.numbers]
    spare = [c for c in spare if not (words.has(c.header, words.MONEY) or "%" in c.header)]
    if not {Role.SCORE, Role.RESULT, Role.RESULTS}.isdisjoint(roles.values()):
        return []
    if len(seats) == 1:
        spare = [c for c in spare if words.has(c.header, words.OF_ROLE[Role.SCORE])]
    elif Role.FINISHER in roles.values():
        spare = [c for c in spare if roles.get(c.index - 1) in SEATS]
    elif not {Role.PLACE, Role.WINNER}.isdisjoint(roles.values()):
        return []
    else:
        spare = [c for c in spare if c.header.word not in words.NO_NAME]
    return spare if len(spare) == len(seats) else []


def _of_seats(columns: Columns, common: Roles, given: Roles, options: Options) -> Roles:
    """Roles that were given decide the shape. Otherwise it is the first that fits."""
    free = _without(columns, common)
    with_winners = [c for c in columns if common.get(c.index) in (None, Role.WINNER)]
    given_players = [column for column in columns if given.get(column.index) is Role.PLAYER]
    if any(role in SEATS for role in given.values()):
        shape = ColumnMapping(0, tuple(given.values())).shape
        if shape is Shape.PAIRS:
            seats = sorted({*given_players, *_headed_as_seats(free)}, key=lambda c: c.index)
            return _pairs(seats, with_winners, common)
        if shape is Shape.ROWS:
            return _rows(free, is_the_shape=True)
        return _places(with_winners) if shape is Shape.PLACES else _players(free)

    may_be_sides = options.answers.get("rows") != "tables"
    seats = _headed_as_seats(free) if may_be_sides else []
    pairs = _pairs(seats, with_winners, common) if seats else {}
    rows = _rows(free, is_the_shape=any(role in DECIDING for role in given.values()) and not seats)
    if len(pairs) > len(seats) or (
        seats and Role.WINNER in common.values() and not headed(free, Role.PLAYER)
    ):
        return pairs
    if places := _places(with_winners):
        return places
    if Role.PLAYER in rows.values() and (len(rows) > 1 or not seats):
        return rows
    if may_be_sides and (seats := seats or _sharing_their_names(free)):
        return _pairs(seats, with_winners, common)
    return rows or _players(free)


def propose(grid: Grid, said: Roles, remembered: Roles, options: Options) -> ColumnMapping:
    """What the organizer has said wins over what is remembered, and that over our own proposal."""
    replaced = {*said.values()} - {Role.IGNORED, Role.ROUND, Role.RESULTS, Role.FINISHER}
    if Role.SCORE in replaced:  # Naming the scores' column says that they decide.
        replaced |= {Role.PLACE, Role.RESULT}
    given = {column: role for column, role in remembered.items() if role not in replaced} | said
    block = main_block(grid)
    columns = [
        c for c in grid.columns if given.get(c.index, c in block) not in (Role.IGNORED, False)
    ]
    common = _of_tables(_without(columns, given), is_standard(grid))
    common = {column: role for column, role in common.items() if role not in given.values()}
    common |= {c: role for c, role in given.items() if role not in (*SEATS, *OF_A_SEAT)}
    of_seats = _of_seats(columns, common, given, options)
    if ColumnMapping(0, tuple((of_seats | given).values())).shape is Shape.ROWS:
        # A new column never takes over who a row's player is, or who won.
        replaced |= {*given.values(), *([Role.PLACE] if remembered else [])}
    proposed = {column: role for column, role in of_seats.items() if role not in replaced}
    roles = common | proposed | given
    if Role.RESULTS in roles.values():
        people = [c for c in columns if options.answers.get(f"player.{c.header.word}") == "yes"]
        roles |= _giving(Role.RESULTS, people)
    if options.answers.get("scores") == "keep" or options.answers.get("rows") == "sides":
        roles |= _giving(Role.SCORE, possible_scores(grid, roles))
    return ColumnMapping.of(grid.header_row, roles, grid.width)
