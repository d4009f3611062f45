"""What is taken is like its neighbours: a player like the players, and a game like the games."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from statistics import mean

from django.utils.translation import gettext as _

from league.files.text import quoted
from league.importing import words
from league.importing.grid import SAMPLE, Column, game_columns, listed
from league.importing.mapping import Role, Shape
from league.importing.options import Question, answer, assign, option
from league.importing.ranking import count_up
from league.importing.seats import Page, name_question

RUN = 5  # So many rows in a pattern are no accident.


class Beside:
    """A column's numbers, each beside the players' in its row."""

    def __init__(self, page: Page, column: Column) -> None:
        self.column, self.rows = column, []
        for draft in page.drafts[: max(SAMPLE * 10 // len(page.grid.columns), 2)]:
            own = draft.seats[0].row.cells[column.index]
            others = [
                s.result for s in draft.seats if s.column != column.index and s.result.is_result
            ]
            if own.is_result and others:
                self.rows.append((own, others))
        self.pairs = [
            (own.number, [cell.number for cell in others if cell.number is not None])
            for own, others in self.rows
            if own.number is not None and any(cell.number is not None for cell in others)
        ]
        self.values: list[Decimal] = [own for own, _others in self.pairs]
        self.others = [value for _own, others in self.pairs for value in others]

    def completes_the_rows(self) -> bool | None:
        """Places count up, and some games' scores have one sum: with it, or only without it."""
        half = len(self.rows) / 2
        if sum(count_up([own, *others]) for own, others in self.rows) > half:
            return sum(own in others for own, others in self.rows) <= max(half, 1)
        if sum(count_up(others) for own, others in self.rows if others[1:] and own != "0") > half:
            return False
        sums = {own + sum(others) for own, others in self.pairs}
        without = {sum(others) for _own, others in self.pairs}
        if len(self.pairs) > 2 and (len(sums) == 1) != (len(without) == 1):
            return len(sums) == 1
        return None

    def is_worked_out(self, least: int) -> bool:
        """Whether it is the others' sum or, in `least` rows, their best, worst, count or mean."""
        ways = [sum, max, min, len, mean] if len(self.pairs) >= least else [sum]
        return any(
            all(abs(own - way(others)) <= (way is mean) / 2 for own, others in self.pairs)
            for way in ways
        )

    def counts(self) -> bool:
        """Whether it goes 1, 2, 3…, and perhaps starts again. A short run needs more signs."""
        steps = [after == before + 1 for before, after in pairwise(self.values)]
        restarts = [after == 1 for after in self.values[1:]]
        is_regular = all(map(max, steps, restarts)) and 3 * sum(steps) >= len(steps) > 0
        return is_regular and (self.values[0] == 1 or len(steps) > 1)

    def inside(self, margin: Decimal = Decimal(0)) -> float:
        """The share of its numbers that lie within the range of the others'."""
        low, high = min(self.others), max(self.others)
        slack = (high - low) * margin
        return sum(low - slack <= value <= high + slack for value in self.values) / len(self.values)

    def is_on_another_scale(self) -> bool:
        """The fewer the games, the wider the gap has to be."""
        games = len(self.values)
        if games < 2 or len(self.others) < 2 * games:
            return False
        others_are_round = 2 * sum(value % 5 == 0 for value in self.others) > len(self.others)
        is_round = games > 3 and all(value % 5 == 0 for value in self.values)
        is_far = min(self.values) > 2 * max(map(abs, self.others)) > 0
        is_outside = games > 2 and self.inside() <= (0.5 if games >= RUN else 0)
        return is_far or is_outside or (is_round and not others_are_round)

    def why_no_player(self) -> str:
        if (completes := self.completes_the_rows()) is not None:
            return "" if completes else _("The rows are whole without %(column)s.")
        if self.counts():
            return _("%(column)s counts 1, 2, 3…, like a game's number.")
        if len(self.values) >= RUN and len(set(self.values)) == 1 < len(set(self.others)):
            return _("%(column)s has the same number in every row.")
        if len(self.others) > len(self.values) > 1 and self.is_worked_out(RUN):
            return _("%(column)s is worked out from the other columns, as a sum is.")
        if self.is_on_another_scale():
            return _("The numbers under %(column)s are on another scale than the rest.")
        return ""


def _players(page: Page) -> Iterator[Question]:
    named = page.player_names()
    halves = {
        index: (name.words[0], name.words[-1]) for index, name in named.items() if name.words[1:]
    }
    firsts, lasts = (Counter(pair[end] for pair in halves.values()) for end in (0, 1))
    for column in page.columns(Role.RESULTS):
        question = name_question(column.header)
        if column.index in page.decided or question in page.options.answers:
            continue
        # "Ada raw, Ada adjusted, Bram raw, Bram adjusted" are two players.
        first, last = halves.get(column.index, ("", ""))
        is_crossed = min(firsts[first], lasts[last]) > 1 and firsts[first] * lasts[last] <= len(
            named
        )
        if is_crossed or words.is_seat(named[column.index]) or not column.header:
            why = _("%(column)s looks like a statistic, and not like a player.")
        elif not (why := Beside(page, column).why_no_player()):
            continue
        choices = [
            assign(_("Leave this column out"), Role.IGNORED, column.title),
            answer(_("It is a player"), question, "yes"),
        ]
        if not page.mapping.has(Role.PLAYED_AT) and all(cell.date for cell in column.sample):
            choices.insert(0, assign(_("These are dates"), Role.PLAYED_AT, column.title))
        message = f"{why} " + _("Row %(row)s has %(cell)s there. Is it a player?")
        yield Question(message % column.example, choices)


def _games(page: Page) -> Iterator[Question]:
    """Among `Week 1` and `Week 2`, `Final` may be a game, and `Handicap` is none."""
    key = (page.columns(Role.PLAYED_AT) if page.is_transposed else [])[:1] or page.label
    labels = [draft.seats[0].row.cells[c.index] for draft in page.drafts for c in key]
    if 2 * len(game_columns(labels)) <= len(labels):
        return
    for draft, label in zip(page.drafts, labels, strict=True):
        question = f"game.{label.word}"
        is_odd = page.is_transposed or (label.is_name and draft.row > page.drafts[-RUN:][0].row)
        if is_odd and not game_columns([label]) and question not in page.options.answers:
            message = _("%(label)s is not called as the other games are. Is it a game?")
            choices = [
                answer(_("No, leave it out"), question, "no"),
                answer(_("It is a game"), question, "yes"),
            ]
            yield Question(message % {"label": quoted(label)}, choices)


def _whole_games(page: Page) -> Iterator[Question]:
    """A row under players' names may be less than a game, or more."""
    players, answers, row = page.columns(Role.RESULTS), page.options.answers, page.drafts[0].row
    own = {column.header.key: column.index for column in players}
    rows = [cells for _number, cells in page.grid.body[: len(own)]]
    if page.is_transposed or 0 not in own.values():
        if all(r[0].key in own and not r[own[r[0].key]].is_result for r in rows):
            message = _(
                "From row %(row)s on, the rows have the same names as the columns, like a table of "
                "who beat whom. An import needs a row for each game."
            )
            yield Question(message % {"row": row})
    repeats = any((a.label, a.date) == (b.label, b.date) for a, b in pairwise(page.drafts))
    has_hands = any(cell.word in ("round", "hand") for cell in page.grid.header)
    games = [c for c in page.columns(Role.TABLE) if not c.header.word.startswith("table")]
    if games and repeats and has_hands and "rows" not in answers:
        message = _(
            "From row %(row)s on, several rows have one number under %(column)s, like the hands "
            "of a game. An import needs each game's final scores."
        )
        yield Question(
            message % games[0].example, [answer(_("Each row is a table"), "rows", "tables")]
        )
    long = [column.numbers for column in players if len(column.numbers) >= RUN - 1]
    only_grow = all(values == sorted(values) and values[0] < values[-1] for values in long)
    if len(long) > 2 and only_grow and "totals" not in answers:
        message = _(
            "From row %(row)s on, every player's number only grows, like a running total. "
            "An import needs each game's own scores."
        )
        own_scores = answer(_("These are each game's own scores"), "totals", "no")
        yield Question(message % {"row": row}, [own_scores])


def _zeros(page: Page) -> Iterator[Question]:
    """Some sheets fill in 0 for whoever stayed at home, and for the weeks to come."""
    tables = [draft.seats for draft in page.drafts]
    zeros = [[seat for seat in seats if seat.result.number == 0] for seats in tables]
    if "zero" in page.options.answers or page.options.values or not any(zeros):
        return
    others = [[seat.score for seat in seats if seat.score.number != 0] for seats in tables]
    if 2 * sum(bool(row) and count_up(row) for row in others) > len(tables) and page.is_unlabelled:
        return  # They may be places, which has a question of its own.
    counts = list(zip(map(len, zeros), map(len, tables), strict=True))
    is_full = len(set(map(len, tables))) == 1
    are_common = is_full and 2 * sum(0 < zero < seats - 1 for zero, seats in counts) > len(counts)
    seat = max(zeros, key=len)[0]
    if (
        seat.place
        or any(zero == seats > 2 for zero, seats in counts)
        or (are_common and sum(map(len, zeros)) > 2)
    ):
        message = _("In row %(row)s, %(name)s has 0, as many have. Did they play?")
        choices = [
            answer(_("No, 0 did not play"), "zero", "absent"),
            answer(_("Yes, 0 is a score"), "zero", "score"),
        ]
        yield Question(message % {"row": seat.row.number, "name": quoted(seat.name)}, choices)


def _words_among_numbers(page: Page) -> Iterator[Question]:
    """A word or a sign among results, or a gap, may stand for something. Once, it is a slip."""
    odd = [
        seat
        for draft in page.drafts
        if any(seat.result.is_result for seat in draft.seats)
        for seat in draft.seats
        if not (seat.result.is_result or seat.score.is_result or seat.result.startswith("#"))
    ]
    counts = Counter(seat.result.plain or "-" for seat in odd)
    for seat in odd:
        word = seat.result.plain or "-"
        is_usual = counts[word] > 1 or page.shape is Shape.PLAYERS
        if (
            is_usual
            and f"word.{word}" not in page.options.answers
            and not any(map(str.isdecimal, word))
        ):
            message = _("In row %(row)s, %(name)s has %(cell)s for a result. What does it mean?")
            choices = [
                answer(_("Did not play"), f"word.{word}", "absent"),
                answer(_("Did not finish"), f"word.{word}", "unfinished"),
                answer(_("It is a slip: list those tables as problems"), f"word.{word}", "slip"),
            ]
            seen = {"row": seat.row.number, "name": quoted(seat.name), "cell": quoted(seat.result)}
            yield Question(message % seen, choices)


def _results(page: Page) -> Iterator[Question]:
    """A number beside a name may be a seat, a rating or an average, and a list may be standings."""
    for column in [] if page.options.values else page.columns(Role.RESULT):
        is_plain = not column.header.word.strip("0123456789") or words.has(
            column.header, words.RESULT
        )
        if column.holds_results and not (is_plain or column.index in page.decided):
            message = _(
                "The tables would be ranked by columns such as %(column)s, which has %(cell)s in "
                "row %(row)s. Are those the results? If not, name the columns that are."
            )
            choices = [
                option(_("Yes, they are scores"), "values", "scores"),
                option(_("Yes, they are places"), "values", "places"),
            ]
            yield Question(message % column.example, choices)
    counts = {"tables", "played", "gamesplayed", "games", "wins", "spiele", "jogos", "試合数"}
    tallies = [column for column in page.left_out if column.header.word in counts]
    if page.shape is Shape.ROWS and tallies and len(page.drafts) == 1 and not page.label:
        message = _(
            "With %(columns)s, this looks like standings. An import needs each game's own results."
        )
        one_game = assign(_("It is one game"), Role.IGNORED, *(column.title for column in tallies))
        if not page.mapping.has(Role.PLAYED_AT):
            yield Question(message % {"columns": listed(tallies)}, [one_game])


def are_places(page: Page) -> bool:
    """For numbers whose header does not say. One slip among places must not make scores of all."""
    options = page.options
    if not page.is_unlabelled or options.values or options.low_wins:
        return page.is_unlabelled and options.values == "places"
    rows = [[seat.score for seat in d.seats] for d in page.drafts if not d.seats[0].place]
    fitting = sum(map(count_up, rows))
    if 2 * fitting > len(rows) or not rows:
        return True
    if 3 * fitting >= len(rows) or all({1, 2} <= {cell.place for cell in row} for row in rows):
        message = _("From row %(row)s on, the numbers read partly like places. Which are they?")
        kinds = {"places": _("Places"), "scores": _("Scores")}
        choices = [option(label, "values", kind) for kind, label in kinds.items()]
        raise Question(message % {"row": page.drafts[0].row}, choices)
    return False


def questions(page: Page) -> Iterator[Question]:
    if page.shape is Shape.PLAYERS:
        yield from _whole_games(page)
        yield from _games(page)
        yield from _players(page)
        yield from _zeros(page)
    yield from _results(page)
    yield from _words_among_numbers(page)
