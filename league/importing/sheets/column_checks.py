"""Whether a layout explains a sheet's columns. It may be our guess, or made by hand."""

import re
from collections import Counter, defaultdict
from datetime import UTC
from decimal import Decimal
from itertools import pairwise

from django.utils.translation import gettext as _

from league.importing.sheets import cells, dates, headers, numbers, sides
from league.importing.sheets.cells import quoted
from league.importing.sheets.choices import giving
from league.importing.sheets.grid import Rows
from league.importing.sheets.layout import Layout, Shape
from league.importing.sheets.options import Options
from league.importing.sheets.questions import Question, answer, setting, turning
from league.importing.sheets.reading import Role
from league.importing.sheets.sample import SAMPLE_ROWS, Sample

# So many rows in a pattern are no accident.
RUN = 5


def _seen(sample: Sample, column: int) -> dict[str, object]:
    row, cell = sample.first(column)
    return {"column": sample.called(column), "cell": quoted(cell), "row": row}


def _body(sample: Sample) -> Rows:
    start, width = sample.layout.header_index + 1, len(sample.header)
    filled = filter(any, sample.rows[start : start + SAMPLE_ROWS])
    return [row + [""] * (width - len(row)) for row in filled]


def _numbers(sample: Sample, column: int) -> list[Decimal]:
    found = map(cells.number, sample.values(column, SAMPLE_ROWS))
    return [number for number in found if number is not None]


def _dates_are_read(sample: Sample, options: Options) -> None:
    if "played_at" in sample.roles or options.played_at or "dates" in options.answers:
        return
    layout = sample.layout
    undated = answer(_("Import the tables without dates"), "dates", "none")
    labels = [c for c in (layout.roles.get("table"), *layout.rounds) if c is not None]
    for column in [*sample.unused(), *labels]:
        is_serial = column not in labels and dates.may_be_serials(sample.values(column))
        if is_serial or sample.holds_dates(column):
            message = _(
                "The column %(column)s holds dates, such as %(cell)s in row %(row)s, and they "
                "would be dropped. Do they say when the tables were played?"
            )
            use = giving(_("Yes, use these dates"), Role.PLAYED_AT, column, layout, options)
            raise Question(message % _seen(sample, column), [use, undated], sample.first(column)[0])
    if len(parts := sample.columns(["month", "day"])) > 1:
        message = _(
            "The date is spread over %(columns)s, and would be dropped. "
            "Put it in one column, or import without dates."
        )
        raise Question(message % {"columns": sample.listed(parts)}, [undated])


def _unread_scores(sample: Sample) -> dict[int, int]:
    """Numbers that may be scores, in a sheet that has none: by the column of their names."""
    layout, words = sample.layout, sample.words
    spare = [
        column
        for column in sample.unused()
        if sample.mostly(column, cells.is_number)
        and not headers.is_beside_the_point(sample.header[column])
    ]
    if layout.shape is Shape.ROWS:
        scored = [c for c in spare if headers.owner(sample.header[c], "score")]
        is_alone = len(scored) == 1 and "score" not in layout.roles
        return {layout.roles["player"]: scored[0]} if is_alone else {}
    seats = [column for column in layout.places if sample.values(column, 1)]
    if seats and not layout.beside and all(c + 1 in spare and words[c] for c in seats):
        return {column: column + 1 for column in seats}
    return {}


def _scores_are_read(sample: Sample, options: Options) -> None:
    """The answer that keeps them adds them to the layout."""
    unread, said = _unread_scores(sample), options.answers.get("scores")
    if unread and not said:
        column = min(unread.values())
        message = _(
            "The column %(column)s holds numbers, such as %(cell)s in row %(row)s, and they "
            "would be dropped. Are they scores?"
        )
        choices = [
            answer(_("Yes, keep them as scores"), "scores", "keep"),
            answer(_("No, leave them out"), "scores", "none"),
        ]
        raise Question(message % _seen(sample, column), choices, sample.first(column)[0])
    if said == "keep":
        for seat, column in unread.items():
            if sample.layout.shape is Shape.ROWS:
                sample.roles["score"] = column
            else:
                sample.layout.beside[seat] = {"score": column}


def _rows_are_tables(sample: Sample, options: Options) -> None:
    """Under headers that we do not know, a row may be one player's."""
    if "rows" in options.answers:
        return
    keys = [sample.roles[role] for role in ("table", "played_at") if role in sample.roles]
    body, layout = _body(sample), sample.layout
    are_tables = answer(_("No, each row is a table"), "rows", "tables")
    for column in sample.unexplained_names():
        seated = defaultdict(list)
        for row in body:
            if row[column] and not headers.is_game(row[column]):
                days = (re.split(r"[ T]\d\d?:", row[key])[0] for key in keys)
                seated[tuple(days)].append(row[column])
        least = 3 if keys and len(layout.players) > 2 else 2
        others = [(set(group) - {*sample.header}, group) for group in seated.values()]
        # A ledger has a row for each buy-in, so its names repeat.
        is_a_ledger = column == 0 and not keys and any(len(each) > 1 for each, _group in others)
        differ = all(len(different) == len(group) >= least for different, group in others)
        if others and (differ or is_a_ledger):
            message = _("Does %(column)s hold the players' names? Row %(row)s has %(cell)s.")
            choices = [are_tables]
            if keys and not options.reading and sample.header[column]:
                label = _("Yes, each row is a player")
                choices.insert(0, giving(label, Role.PLAYER, column, layout, options))
            elif not keys and not options.transpose:
                choices.insert(0, turning())
            raise Question(message % _seen(sample, column), choices, sample.first(column)[0])


def _rows_are_whole_games(sample: Sample, options: Options) -> None:
    layout, body = sample.layout, _body(sample)
    if "rows" in options.answers:
        return
    are_tables, row = answer(_("Each row is a table"), "rows", "tables"), layout.header_index + 2
    own = {sample.header[column]: column for column in layout.players}
    is_crosstable = all(r[0] in own and cells.is_absent(r[own[r[0]]]) for r in body[: len(own)])
    if body and 0 not in layout.players and is_crosstable:
        message = _(
            "From row %(row)s on, the rows have the same names as the columns, like a table of "
            "who beat whom. An import needs a row for each game."
        )
        raise Question(message % {"row": row}, row=row)
    game = sample.roles.get("table")
    if game is None or sample.words[game].startswith("table"):
        return
    date = sample.roles.get("played_at", game)
    repeats = (a[game] == b[game] != "" and a[date] == b[date] for a, b in pairwise(body))
    if sample.mostly(game, cells.is_number) and sample.columns(["round", "hand"]) and any(repeats):
        message = _(
            "From row %(row)s on, several rows have one number under %(column)s, like the hands "
            "of a game. An import needs each game's final scores."
        )
        raise Question(message % {"row": row, "column": sample.called(game)}, [are_tables], row)


def _results_are_results(sample: Sample, options: Options) -> None:
    """A number beside a name may be a seat, a rating or an average."""
    for role, column in sample.layout.pairs.values():
        is_sure = role or options.values or headers.says_result(sample.header[column])
        if not is_sure and not sample.holds_outcomes(column):
            message = _(
                "The tables would be ranked by columns such as %(column)s, which has %(cell)s in "
                "row %(row)s. Are those the results? If not, name the columns that are."
            )
            choices = [
                setting(_("Yes, they are scores"), "values", "scores"),
                setting(_("Yes, they are places"), "values", "places"),
            ]
            raise Question(message % _seen(sample, column), choices, sample.first(column)[0])


def _counts(values: list[Decimal], is_first_column: bool) -> bool:
    """Whether they go 1, 2, 3…, and perhaps start again. A short run needs more signs."""
    steps = [after == before + 1 for before, after in pairwise(values)]
    restarts = [after == 1 for after in values[1:]]
    is_regular = all(map(max, steps, restarts)) and 3 * sum(steps) >= len(steps) > 0
    return is_regular and sum([values[0] == 1, is_first_column, len(values) > 2]) > 1


def _unlike_players(sample: Sample) -> dict[int, str]:
    """Each column that does not look like a player's, with a message that says why."""
    layout, body = sample.layout, _body(sample)
    played = {c: values for c in layout.players if (values := _numbers(sample, c))}
    rows = [[row[c] for c in played if not cells.is_absent(row[c])] for row in body]
    are_places = 2 * sum(map(numbers.are_places, rows)) > len(rows)
    named = layout.player_names()
    parts = {column: headers.parts(named[column]) for column in played}
    firsts, lasts = (Counter(each[end] for each in parts.values() if each[1:]) for end in (0, -1))
    total = sum(sum(values) for values in played.values())
    ranges = {column: (min(values), max(values)) for column, values in played.items()}
    found = {}
    for column, values in played.items():
        words = parts[column]
        # "Ada chips, Ada net, Bram chips, Bram net" are two players.
        across, down = (firsts[words[0]], lasts[words[-1]]) if words[1:] else (0, 0)
        is_crossed = min(across, down) > 1 and across * down <= len(played)
        # So are "Ada, Ada birds, Bram, Bram birds", and "red_cups, blue_cups" are two sides.
        is_crossed |= down > 1 and (words[:-1] in parts.values() or _is_a_unit(named[column]))
        is_sum = len(played) > 2 and len(values) > 1 and 2 * sum(values) == total != 0
        is_a_seat = named[column] != sample.header[column] and headers.is_a_seat(named[column])
        if headers.is_a_statistic(named[column]) or is_crossed or is_a_seat or not named[column]:
            found[column] = _("%(column)s looks like a statistic, and not like a player.")
        elif are_places:
            continue
        elif _counts(values, column == min(played)):
            found[column] = _("%(column)s counts 1, 2, 3…, like a game's number.")
        elif len(played) > 2 and len(values) >= RUN and len(set(values)) == 1:
            found[column] = _("%(column)s has the same number in every row.")
        elif is_sum and all(_is_the_sum(row, column, layout.players) for row in body):
            found[column] = _("%(column)s is the sum of the other columns.")
        elif len(played) > 2 and _stands_apart(column, ranges, len(values)):
            found[column] = _("The numbers under %(column)s are on another scale than the rest.")
    return found


def _is_a_unit(header: str) -> bool:
    """Whether its last word is written as no surname is."""
    last = header.split()[-1]
    return last.islower() and ("_" in last or not header.islower())


def _stands_apart(column: int, ranges: dict[int, tuple[Decimal, Decimal]], games: int) -> bool:
    """The fewer the games, the wider the gap has to be."""
    low, high = ranges[column]
    others = [end for other, ends in ranges.items() if other != column for end in ends]
    if games >= RUN and len(ranges) > 3:
        return high < min(others) or max(others) < low
    return games > 1 and low > 2 * max(map(abs, others)) > 0


def _is_the_sum(row: list[str], column: int, players: list[int]) -> bool:
    values = {player: cells.number(row[player]) or 0 for player in players}
    return 2 * values[column] == sum(values.values())


def _players_are_people(sample: Sample, options: Options) -> None:
    layout = sample.layout
    unlike = {
        column: message
        for column, message in _unlike_players(sample).items()
        if f"player.{sample.words[column]}" not in options.answers
    }
    if not unlike:
        return
    column = min(unlike)
    row, seen = sample.first(column)[0], _seen(sample, column)
    if 2 * len(unlike) > len(layout.players) and not options.reading:
        message = _(
            "The columns %(columns)s look like statistics, and not like players: row %(row)s "
            "has %(cell)s under %(column)s. Which columns hold the names and the results?"
        )
        flag = "--column player=HEADER and --column score=HEADER"
        raise Question(message % {**seen, "columns": sample.listed(unlike)}, row=row, flag=flag)
    choices = [
        giving(_("Leave this column out"), Role.IGNORED, column, layout, options),
        answer(_("It is a player"), f"player.{sample.words[column]}", "yes"),
    ]
    days = (dates.moment(cell, "", UTC) for cell in sample.values(column))
    if "played_at" not in layout.roles and all(days):  # Such as 20260304.
        choices.insert(0, giving(_("These are dates"), Role.PLAYED_AT, column, layout, options))
    asked = _("Row %(row)s has %(cell)s there. Is it a player?")
    raise Question(f"{unlike[column] % seen} {asked % seen}", choices, row)


def _no_player_is_nameless(sample: Sample, options: Options) -> None:
    if options.reading or "nameless" in options.answers:
        return
    players = sample.layout.players
    for column in sample.unused():
        is_between = players[0] < column < players[-1] and not sample.header[column]
        if is_between and sample.mostly(column, cells.is_result):
            message = _(
                "The column %(column)s has results, such as %(cell)s in row %(row)s, and no name "
                "above them. Write the name there."
            )
            leave = answer(_("Leave this column out"), "nameless", "none")
            raise Question(message % _seen(sample, column), [leave], sample.first(column)[0])


def _scores_are_not_running_totals(sample: Sample, options: Options) -> None:
    columns = [_numbers(sample, column) for column in sample.layout.players]
    long = [values for values in columns if len(values) >= RUN - 1]
    only_grow = all(values == sorted(values) and values[0] < values[-1] for values in long)
    if len(long) > 2 and only_grow and "totals" not in options.answers:
        row = sample.layout.header_index + 3
        message = _(
            "From row %(row)s on, every player's number only grows, like a running total. "
            "An import needs each game's own scores."
        )
        own = answer(_("These are each game's own scores"), "totals", "no")
        raise Question(message % {"row": row}, [own], row)


def check(rows: Rows, layout: Layout, options: Options) -> None:
    """Raises the first question that the options have not answered."""
    sample = Sample(rows, layout, options.ignored)
    _dates_are_read(sample, options)
    _scores_are_read(sample, options)
    _results_are_results(sample, options)
    if layout.shape is Shape.PLAYERS:
        sides.check(sample, options)
    if layout.shape is Shape.PLAYERS:
        _rows_are_whole_games(sample, options)
        _rows_are_tables(sample, options)
        _players_are_people(sample, options)
        _no_player_is_nameless(sample, options)
        _scores_are_not_running_totals(sample, options)
