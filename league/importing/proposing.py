"""Proposes a role for each column, where its header and its cells agree on one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from itertools import groupby

from league.importing import words
from league.importing.grid import SAMPLE, Column, Grid
from league.importing.mapping import DECIDING, OF_A_SEAT, SEATS, ColumnMapping, Role, Roles, Shape
from league.importing.options import Options

Columns = list[Column]
DETAILS = (Role.PLACE, Role.SCORE, Role.KNOCKOUTS, Role.REBUYS)
ROW_NUMBERS = list(range(1, 14))  # A column that counts for so long is nobody's places.
_SEAT_WORDS = {"p", "player", "team", "side", "st", "nd", "rd", "th"}


def _headed(columns: Columns, role: Role) -> Columns:
    """Those under one of the role's words, the likeliest first."""
    found = [column for column in columns if column.is_headed(role)]
    return sorted(found, key=lambda column: words.OF_ROLE[role].index(column.header.word))


def _without(columns: Columns, roles: Roles) -> Columns:
    return [column for column in columns if column.index not in roles]


def _giving(role: Role, columns: Iterable[Column]) -> Roles:
    return {column.index: role for column in columns}


def leaderboard(grid: Grid) -> Columns:
    """One may stand beyond an empty column: a list of the players, with numbers beside it."""
    runs = groupby(grid.columns, lambda column: bool(column.header or column.filled))
    for block in (list(run) for is_filled, run in runs if is_filled):
        before = grid.columns[: block[0].index]
        headers = {column.header.key for column in before}
        seated = {name for column in before for name in column.names}
        height = max((len(column.filled) for column in before), default=0)
        for column in block if any(column.holds_results for column in block) else ():
            is_a_list = len(column.names) == len(column.filled) and not words.is_seat(column.header)
            everyone = headers if len(column.filled) == height else headers | seated
            if is_a_list and column.names and column.names <= everyone:
                return grid.columns[block[0].index :]
    return []


def _holds_games(column: Column) -> bool:
    """`Catan`, and not `3`, `G3` or `Game 3`."""
    has_words = column.mostly(lambda cell: cell.is_name and sum(map(str.isalpha, cell)) > 1)
    return has_words and not any(map(words.is_game, column.sample))


def _of_tables(columns: Columns, is_standard: bool) -> Roles:
    """The roles that go with any shape."""
    headed = _headed(columns, Role.PLAYED_AT)
    dated = [column for column in headed if column.mostly(lambda cell: cell.date)]
    dated += [c for c in columns if c.holds_dates and not c.is_headed(Role.TABLE)] + headed
    parts = [column for column in columns if column.header.word in words.DATE_PARTS]
    roles = _giving(Role.PLAYED_AT, dated[:1] or (parts if len(parts) == 3 else []))
    tests: dict[Role, Callable[[Column], object]] = {
        Role.TIME: lambda column: dated and column.mostly(lambda cell: cell.is_clock),
        Role.GAME: lambda column: is_standard or _holds_games(column),
        Role.TABLE: lambda column: column.filled,
        Role.WINNER: lambda column: column.holds_names or column.holds_outcomes,
        Role.VENUE: lambda column: True,
        Role.MULTIPLIER: lambda column: True,
    }
    for role, test in tests.items():
        roles |= _giving(role, list(filter(test, _headed(_without(columns, roles), role)))[:1])
    rounds = _headed(_without(columns, roles), Role.ROUND)
    return roles | _giving(Role.ROUND, (column for column in rounds if column.filled))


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
    """Columns that say one thing of each seat, as `p1_pts` and `p2_pts` do, by its word."""
    of_seats = _SEAT_WORDS.union(*(seat.header.words for seat in seats))
    found = defaultdict(list)
    for column in columns:
        if column not in seats and (column.holds_outcomes or not column.holds_names):
            said = (word for word in column.header.words if not word.isdecimal())
            found["".join(word for word in said if word not in of_seats)].append(column)
    return {word: own for word, own in found.items() if 2 <= len(own) <= len(seats)}


def _beside(seats: Columns, columns: Columns) -> Roles:
    """The seats' own columns. Of two kinds of score, the one that the winners bear out decides."""

    def losses(scores: Columns) -> int:
        own = owners(seats, scores)
        return sum(
            row[max(own, key=lambda seat: row[own[seat]].number or 0)].key != row[winner.index].key
            for winner in _headed(columns, Role.WINNER)[:1]
            for _number, row in winner.body
        )

    found, roles = families(seats, columns), Roles()
    for role in DETAILS:
        vocabulary = [*words.OF_ROLE[role], *(sorted(words.TALLY) if role is Role.SCORE else [])]
        fitting = [found[word] for word in vocabulary if word in found]
        fitting = [own for own in fitting if any(column.filled for column in own)]
        roles |= _giving(role, min(fitting, key=losses, default=[]))
    return roles


def _pairs(seats: Columns, columns: Columns) -> Roles:
    """Several columns of names, and their results, if it finds any."""
    roles = _giving(Role.PLAYER, seats) | _beside(seats, columns)
    if Role.PLACE in roles.values() or Role.SCORE in roles.values():
        return roles
    after = {seat.index + 1 for seat in seats}
    beside = [c for c in _without(columns, roles) if c.holds_outcomes or not c.holds_names]
    beside = [column for column in beside if column.index in after]
    unlabelled = [own for word, own in families(seats, columns).items() if word in words.RESULT]
    shared = [column for column in columns if column.mostly(lambda cell: cell.sets)]
    totals = _headed(shared, Role.SCORE) + _headed(shared, Role.WINNER)
    # Where a column is headed as the result, the numbers beside the names may be ratings.
    if unlabelled or (len(beside) == len(seats) and not totals):
        return roles | _giving(Role.RESULT, [*unlabelled, beside][0])
    # Beside a winner, 3-1 may be written from the winner's side.
    if winners := [c for c in _headed(columns, Role.WINNER) if c.filled and c not in shared]:
        return roles | _giving(Role.WINNER, winners[:1])
    return roles | _giving(Role.SCORE, (totals[:1] or shared) if len(seats) == 2 else [])


def _sides_among(seats: Columns) -> list[Columns]:
    """`Home 1, Home 2, Away 1, Away 2`, the points of the compass, or names that stand together."""
    across = {"south": "north", "west": "east"}
    by_header, by_position = defaultdict(list), defaultdict(list)
    for turn, seat in enumerate(seats):
        word = seat.header.word
        by_header[seat.header.words[:-1] or across.get(word, word)].append(seat)
        by_position[seat.index - turn].append(seat)
    for sides in (list(by_header.values()), list(by_position.values())):
        if 1 < len(sides) < len(seats) and len(set(map(len, sides))) == 1:
            return sides
    return []


def _tables_in_rows(seats: Columns, columns: Columns) -> Roles:
    """Where there are fewer results than names, they may be those of sides."""
    roles = _pairs(seats, columns)
    results = [role for role in roles.values() if role in (Role.PLACE, Role.SCORE, Role.RESULT)]
    sides = _sides_among(seats) if len(results) < len(seats) else []
    if sides and all(column.filled for column in seats):
        partners = _giving(Role.PARTNER, (column for side in sides for column in side[1:]))
        of_sides = _pairs([side[0] for side in sides], _without(columns, partners))
        is_by_winner = not results and any(c.filled for c in _headed(columns, Role.WINNER))
        return roles if is_by_winner else of_sides | partners
    return roles


def _headed_as_seats(columns: Columns) -> Columns:
    """`Player 1` and `Player 2`, or `Red` beside `Red score` and `Blue` beside `Blue score`."""
    named = [c for c in columns if (c.holds_names or not c.filled) and not words.place(c.header)]
    plain = [column.header.word for column in _headed(named, Role.PLAYER)]
    scored = {found[0].word for column in columns if (found := words.owned(column.header))}
    kinds = defaultdict(list)
    for column in named:
        word = column.header.word
        is_repeated = word in plain and sum(c.header.word in (word, f"{word}1") for c in named) > 1
        has_a_score = not plain and word.removesuffix("player") in scored
        if words.is_seat(column.header) or is_repeated or has_a_score:
            # "Team 1" may be what "Player 1" plays with.
            kinds[words.has(column.header, words.TEAM)].append(column)
    return next((own for _is_team, own in sorted(kinds.items()) if len(own) > 1), [])


def _seats_by_their_cells(columns: Columns) -> Columns:
    """The same people turn up in them, though never twice in a row, or each has its numbers."""
    headers = {column.header.key for column in columns}
    named = [c for c in columns if c.holds_names and not (c.holds_outcomes or c.names & headers)]
    rows = [row.cells for row in columns[0].body[:SAMPLE]] if columns else []
    for column in named[:20][::-1]:  # A winner or a host is in the row already.
        others = [other.index for other in named if other is not column]
        if 2 * sum(row[column.index] in [row[c] for c in others] for row in rows) > len(rows):
            named.remove(column)
    if {c.index + 1 for c in named} != {c.index for c in columns if c.holds_results}:
        named = [
            c for c in named if any(c.names & other.names for other in named if other is not c)
        ]
    return named if len(named) > 1 else []


def _places(columns: Columns) -> Roles:
    found, before = {}, 0
    for column in columns:
        if place := words.place(column.header, before):
            before = place
            # 0 may fill a place that nobody took.
            if not column.mostly(lambda cell: cell != "0" and (cell.is_result or cell.is_absent)):
                found[column] = place
    if list(found.values()).count(1) > 1:  # Both "Winner" and "1st".
        found = {c: place for c, place in found.items() if not c.is_headed(Role.WINNER)}
    taken, headers = set(found.values()), {column.header.key for column in columns}
    has_two = {1, 2} <= taken or taken == {1, words.LAST_PLACE}
    # "Winner" and "Runner-up" may stand beside a column for each of them.
    if not has_two or all(column.names <= headers for column in found):
        return {}
    unfinished = [c for c in columns if c.header.is_unfinished and c.holds_names]
    roles = _giving(Role.FINISHER, found) | _giving(Role.UNFINISHED, unfinished)
    beside = _beside([*found, *unfinished], columns)
    return roles | {column: role for column, role in beside.items() if role is not Role.PLACE}


def _rows(columns: Columns) -> Roles:
    """It lacks the names or the results, if it finds none."""
    # "Place" may be a pub, and "Rank in game" is a place.
    places = [c for c in columns if words.has(c.header, words.OF_ROLE[Role.PLACE])]
    places = [c for c in places if 1 in c.numbers and not words.has(c.header, words.OTHER_RANK)]
    places = [
        c for c in _headed(columns, Role.PLACE) if c.holds_outcomes or not c.holds_names
    ] + places
    roles = _giving(Role.PLACE, [column for column in places if column.filled][:1])
    for role in (*DETAILS[1:], Role.ADJUSTMENT, Role.REASON):
        found = [c for c in _headed(columns, role) if not c.mostly(lambda cell: cell.sets)]
        roles |= _giving(role, found[:1])
    if not {Role.ADJUSTMENT, Role.REASON} <= set(roles.values()):
        roles = {column: role for column, role in roles.items() if role in DETAILS}
    if {Role.PLACE, Role.SCORE}.isdisjoint(roles.values()):
        results = [c for c in columns if c.header.word in words.RESULT and c.holds_results]
        roles |= _giving(Role.RESULT, results[:1])

    named = [c for c in _without(columns, roles) if c.holds_names and not c.holds_outcomes]
    people = _headed(named, Role.PLAYER) + (_headed(columns, Role.PLAYER) if roles else [])
    people += [column for column in named if words.has(column.header, words.PERSON)]
    # Beside places that run down the rows, other numbers are laps or ratings, and not players.
    is_a_ranking = any(column.numbers[:3] == [1, 2, 3] for column in _headed(places, Role.PLACE))
    if roles and len(named) == 1 and (is_a_ranking or len(_players(columns)) < 2):
        people += named
    return roles | _giving(Role.PLAYER, people[:1])


def _players(columns: Columns) -> Roles:
    """Under a name there are results, or nothing yet."""
    numeric = [c for c in columns if c.holds_results or all(cell.is_absent for cell in c.sample)]
    # One who has never played may have only a word for that.
    numeric += [
        c for c in columns if len(c.sample) == 1 and c.holds_names and words.owned(c.header)
    ]
    if all(column.holds_outcomes for column in numeric if column.holds_results):
        numeric += [column for column in columns if column.holds_outcomes]
    plain: dict[str, Column] = {}
    own: dict[Role, dict[str, Column]] = defaultdict(dict)
    # Of "Ada points" and "Ada chips" the earlier word wins, and of two "Ada" the first.
    for column in sorted(numeric, key=lambda c: (words.owned(c.header) or (0, 0, 0))[2]):
        header, owned = column.header, words.owned(column.header)
        is_no_name = not header or header.is_date or header.number is not None
        if owned and not words.is_statistic(owned[0]):
            own[owned[1]].setdefault(owned[0].key, column)
        elif not (is_no_name or words.is_statistic(header) or column.numbers[:13] == ROW_NUMBERS):
            plain.setdefault(header.key, column)
    places, scores = own[Role.PLACE], own[Role.SCORE]
    main = places if len(places) > 1 and places.keys() >= scores.keys() else scores
    # "Ada birds" says more about Ada, if most of the others have birds too.
    more = {key: key.rpartition(" ")[2] for key in plain if key.rpartition(" ")[0] in plain | main}
    for key, ending in more.items():
        if 2 * list(more.values()).count(ending) > len({*plain, *main} - more.keys()) > 1:
            del plain[key]
    if len(main) > max(len(plain), 1) and main.keys().isdisjoint(plain):
        plain = main
    are_places = all(max(column.numbers, default=1) <= len(plain) for column in plain.values())
    roles: Roles = {}
    for role in DETAILS[1 if are_places else 2 :]:
        roles |= _giving(role, (column for key, column in own[role].items() if key in plain))
    return roles | _giving(Role.RESULTS, plain.values())


def possible_scores(grid: Grid, roles: Roles) -> Columns:
    """In a sheet that has no scores: spare numbers, one for each column of names."""
    seats = [c for c in grid.columns if roles.get(c.index) in SEATS and c.filled]
    spare = [c for c in _without(grid.columns, roles) if c.holds_results and "%" not in c.header]
    spare = [column for column in spare if not words.has(column.header, words.MONEY)]
    if Role.FINISHER in roles.values():
        spare = [column for column in spare if roles.get(column.index - 1) in SEATS]
    elif len(seats) == 1:
        spare = [column for column in spare if words.is_a_score(column.header)]
    else:
        is_decided = any(role in DECIDING for role in roles.values())
        spare = [c for c in spare if c.header.word not in words.NO_NAME and not is_decided]
    has_scores = any(role in (Role.SCORE, Role.RESULT, Role.RESULTS) for role in roles.values())
    return spare if len(spare) == len(seats) and not has_scores else []


def are_opposed(seats: Columns) -> bool:
    """`Player` and `Opponent`: a row tells of a match as the first of them saw it."""
    return len(seats) == 2 and seats[1].header.word.startswith(words.OPPONENT)


def _of_seats(columns: Columns, common: Roles, given: Roles, options: Options) -> Roles:
    """Roles that were given decide the shape. Otherwise it is the first that fits."""
    free = _without(columns, common)
    with_winners = [c for c in columns if common.get(c.index) in (None, Role.WINNER)]
    seats = [] if options.answers.get("rows") == "tables" else _headed_as_seats(free)
    if any(role in SEATS for role in given.values()):
        seats = [c for c in columns if c in seats or given.get(c.index) is Role.PLAYER]
        return {
            Shape.PAIRS: lambda: _pairs(seats, with_winners),
            Shape.PLACES: lambda: _places(with_winners),
            Shape.PLAYERS: lambda: _players(free),
            Shape.ROWS: lambda: _rows(free),
        }[Shape.of(given.values())]()
    if seats and len(pairs := _tables_in_rows(seats, with_winners)) > len(seats):
        return pairs
    if places := _places(with_winners):
        return places
    rows = _rows(free)
    has_results = any(role in DECIDING for role in (rows | common | given).values())
    if options.answers.get("rows") != "tables":
        # Beside a column that is headed as the players, a host is nobody's opponent.
        aside = words.BYSTANDER if Role.PLAYER in rows.values() else ()
        seats = seats or _seats_by_their_cells([c for c in free if not words.has(c.header, aside)])
    # Where the opponents have no rows of their own, each row is a whole match.
    if are_opposed(seats) and not _go_together(seats, common, shared=()):
        pairs = _pairs(seats, with_winners)
        if len(pairs) > len(seats):
            return pairs
    has_partners = any(column.header.word.startswith(words.PARTNER) for column in seats)
    if Role.PLAYER in rows.values() and (has_results or has_partners or not seats):
        return rows
    if seats:
        return _tables_in_rows(seats, with_winners)
    return rows if any(role in OF_A_SEAT for role in given.values()) else _players(free)


def _go_together(named: Columns, roles: Roles, shared: Collection[Role] = DECIDING) -> bool:
    """Whether most rows have these names, in any order, and one result with another row."""
    when = (Role.TABLE, Role.ROUND, Role.PLAYED_AT, Role.GAME)
    where = {index: "" for index, role in roles.items() if role in when}
    deciding = [index for index, role in roles.items() if role in shared]
    rows, together = named[0].body[:SAMPLE], Counter[tuple[object, ...]]()
    for _number, row in rows:
        where = {index: row[index] or above for index, above in where.items()}
        who = frozenset(row[column.index].key for column in named)
        if not row[named[0].index].is_blank:
            together[(who, *where.values(), *(row[index] for index in deciding))] += 1
    return 2 * sum(count for count in together.values() if count > 1) >= len(rows) > 2


def _of_sides(spare: Columns, seats: Columns, roles: Roles) -> Roles:
    """A team may be only who someone drives for, and a partner a card in their deck."""
    named = [column for column in spare if column.holds_names and not column.holds_outcomes]
    partners = [column for column in named if column.header.word.startswith(words.PARTNER)]
    if len(seats) > 1:
        partners = [column for column in partners if 2 * len(column.filled) > len(column.body)]
        return _giving(Role.PARTNER, partners if len(partners) % len(seats) == 0 else [])
    opponents = [column for column in named if column.header.word.startswith(words.OPPONENT)]
    ours = [c for c in named if 2 * len(c.names & seats[0].names) > len(c.names)]
    partners = [column for column in ours if column in partners] or [
        c for c in ours if c not in opponents and _go_together([c, *seats], roles)
    ][:1]
    theirs = [c for c in spare if c.holds_results and c.header.word.startswith(words.OPPONENT)]
    if theirs and len(opponents) == len(partners) + 1 > 1 and Role.SCORE in roles.values():
        everyone, rows = [*seats, *partners, *opponents], seats[0].body[:SAMPLE]
        tables = {frozenset(row.cells[column.index].key for column in everyone) for row in rows}
        is_in_order = all(c < theirs[0].index for c, role in roles.items() if role is Role.SCORE)
        if is_in_order and 3 * len(tables) > 2 * len(rows):  # The opponents have no rows.
            roles = {opponents[0].index: Role.PLAYER, theirs[0].index: Role.SCORE}
            return roles | _giving(Role.PARTNER, partners + opponents[1:])
    if partners or Role.PARTNER in roles.values():
        return _giving(Role.PARTNER, partners) | _giving(Role.OPPONENT, opponents)
    teams = [column for column in _headed(spare, Role.SIDE) if column.filled]
    sides = [c for c in teams if c.header.word == "side" or _go_together([c], roles)]
    opponents = [column for column in opponents if column in ours]
    if opponents and not sides and _go_together([*opponents, *seats], roles, shared=()):
        return _giving(Role.OPPONENT, opponents)
    return _giving(Role.SIDE, sides[:1])


def propose(grid: Grid, said: Roles, remembered: Roles, options: Options) -> ColumnMapping:
    """What the organizer has said wins over what is remembered, and that over our own proposal."""
    replaced = {*said.values()} - {Role.IGNORED, Role.ROUND, Role.RESULTS, Role.FINISHER}
    if Role.SCORE in replaced:  # Naming the scores' column says that they decide.
        replaced |= {Role.PLACE, Role.RESULT}
    given = {column: role for column, role in remembered.items() if role not in replaced} | said
    aside = _giving(Role.IGNORED, leaderboard(grid)) | given
    columns = [column for column in grid.columns if aside.get(column.index) is not Role.IGNORED]
    common = _of_tables(_without(columns, given), grid.is_standard)
    common = {column: role for column, role in common.items() if role not in given.values()}
    common |= {c: role for c, role in given.items() if role not in (*SEATS, *OF_A_SEAT)}
    of_seats = _of_seats(columns, common, given, options)
    if Shape.of((of_seats | given).values()) is Shape.ROWS:
        # A time that no two rows share is each runner's own.
        own = [c.index for c in _without(columns, given) if len(c.sample) == len(c.filled) > 2]
        common = {c: role for c, role in common.items() if role is not Role.TIME or c not in own}
        # A new column never takes over who a row's player is, or who won.
        replaced |= {*given.values(), *([Role.PLACE] if remembered else [])}
    roles = common | {c: role for c, role in of_seats.items() if role not in replaced} | given
    if seats := [column for column in columns if roles.get(column.index) is Role.PLAYER]:
        found = _of_sides(_without(columns, roles), seats, roles)
        roles |= {column: role for column, role in found.items() if role not in said.values()}
    if Role.RESULTS in roles.values():
        people = (c for c in columns if options.answers.get(f"player.{c.header.word}") == "yes")
        roles |= _giving(Role.RESULTS, people)
    if options.answers.get("scores") == "keep" or options.answers.get("rows") == "sides":
        roles |= _giving(Role.SCORE, possible_scores(grid, roles))
    return ColumnMapping.of(grid.header_row, roles, grid.width)
