"""What is taken is like its neighbours: a player like the players, and a game like the games."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from statistics import fmean
from typing import Any

from django.utils.translation import gettext as _

from league.files.text import quoted
from league.importing import words
from league.importing.grid import SAMPLE, Column, listed, titles
from league.importing.mapping import Role, Shape
from league.importing.options import Question, answers, assign, option
from league.importing.page import Page, Seat
from league.importing.ranking import count_up
from league.importing.seats import name_question

RUN = 5  # So many rows in a pattern are no accident.


class Numbers:
    """A column's, each beside the players' in its row."""

    def __init__(self, page: Page, column: Column) -> None:
        self.rows: list[tuple[Any, list[Any]]] = []
        for draft in page.drafts[: max(SAMPLE * 10 // page.grid.width, 2)]:
            own = draft.seats[0].row.cells[column.index]
            others = [seat.result for seat in draft.seats if seat.column != column.index]
            others = [cell for cell in others if cell.number is not None]
            if own.number is not None and others:
                self.rows.append((own, others))
        self.pairs = [(own.number, [cell.number for cell in others]) for own, others in self.rows]
        self.values = [own for own, _others in self.pairs]
        self.others = [value for _own, others in self.pairs for value in others]

    def whole_rows(self) -> tuple[bool, bool]:
        """With it, and without it: whether the rows count up as places, or all have one sum."""
        rows, half = [row for row in self.rows if row[0] != "0"], len(self.rows) / 2
        with_it = sum(count_up([own, *others]) for own, others in rows)
        with_it -= sum(own in others for own, others in rows if count_up(others)) // 2
        without = sum(count_up(others) for _own, others in rows if others[1:])
        if max(with_it, without) > half:
            return with_it > half, without == len(rows)
        sums = {own + sum(others) for own, others in self.pairs}
        sums_without = {sum(others) for _own, others in self.pairs}
        is_telling = len(self.others) > len(self.pairs) > 2 and (
            len(self.pairs) >= RUN or 0 in sums | sums_without
        )
        return is_telling and len(sums) == 1, is_telling and len(sums_without) == 1

    def is_worked_out(self, least: int) -> bool:
        """Whether it is the others' sum or, in `least` rows, their best, worst, count or mean."""
        ways: list[Any] = [sum, max, min, len] if len(self.pairs) >= least else [sum]
        is_the_mean = all(abs(float(own) - fmean(others)) <= 0.5 for own, others in self.pairs)
        is_exact = any(all(own == way(others) for own, others in self.pairs) for way in ways)
        return is_exact or (is_the_mean and len(self.pairs) >= least)

    def counts(self) -> bool:
        """Whether it goes 1, 2, 3…, and perhaps starts again. A short run needs more signs."""
        steps = [after == before + 1 for before, after in pairwise(self.values)]
        restarts = [after == 1 for after in self.values[1:]]
        is_regular = all(map(max, steps, restarts)) and 3 * sum(steps) >= len(steps) > 0
        return is_regular and (self.values[0] == 1 or len(steps) > 1)

    def share_inside(self, margin: Decimal = Decimal(0)) -> float:
        """Of the others' range."""
        low, high = min(self.others), max(self.others)
        slack = (high - low) * margin
        return fmean(low - slack <= value <= high + slack for value in self.values)

    def is_on_another_scale(self) -> bool:
        """The fewer the games, the wider the gap has to be. A duration is often a round number."""
        games = len(self.values)
        if games < 2 or len(self.others) < 2 * games:
            return False
        is_round = games > 3 and all(value % 5 == 0 for value in self.values)
        is_far = 2 * min(self.values) > 3 * max(map(abs, self.others)) > RUN
        is_outside = games > 2 and self.share_inside() <= (0.5 if games >= RUN else 0)
        return is_far or is_outside or (is_round and fmean(v % 5 == 0 for v in self.others) < 0.5)

    def why_no_player(self) -> str:
        with_it, without = self.whole_rows()
        if with_it or without:
            return "" if with_it else _("The rows are whole without %(column)s.")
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
    named = page.players
    halves = {c: (name.words[0], name.words[-1]) for c, name in named.items() if name.words[1:]}
    firsts, lasts = (Counter(pair[end] for pair in halves.values()) for end in (0, 1))
    for column in page.columns(Role.RESULTS):
        question = name_question(column.header)
        if column.index in page.decided or question in page.options.answers:
            continue
        # "Ada raw, Ada adjusted, Bram raw, Bram adjusted" are two players.
        first, last = halves.get(column.index, ("", ""))
        is_crossed = (
            1 < min(firsts[first], lasts[last]) <= len(named) / max(firsts[first], lasts[last])
        )
        if is_crossed or words.is_seat(named[column.index]):
            why = _("%(column)s looks like a statistic, and not like a player.")
        elif not (why := Numbers(page, column).why_no_player()):
            continue
        choices = [
            assign(Role.IGNORED, [column.title]),
            *answers(question, yes=_("It is a player")),
        ]
        if not page.mapping.has(Role.PLAYED_AT) and all(cell.date for cell in column.sample):
            choices.insert(0, assign(Role.PLAYED_AT, [column.title]))
        message = f"{why} " + _("Row %(row)s has %(cell)s there. Is it a player?")
        yield Question(message % column.example, choices)


def _games(page: Page) -> Iterator[Question]:
    """After `Week 1` and `Week 2`, `Final` may be a game, and `Handicap` is none."""
    if page.mapping.has(Role.PLAYED_AT) and not page.is_transposed:
        return
    labels = list({page.section(draft.seats[0].row).heading: 1 for draft in page.drafts})
    if page.shape is Shape.PLAYERS and page.key is not None:
        labels = [draft.seats[0].row.cells[page.key] for draft in page.drafts]
    odd = [label for label in labels if label.is_name and not any(map(str.isdecimal, label))]
    for label in odd if 2 * len(odd) <= len(labels) else filter(words.is_statistic, odd[-RUN:]):
        if (question := f"game.{label.word}") not in page.options.answers:
            message = _("%(label)s is not called as the other games are. Is it a game?")
            choices = answers(question, no=_("No, leave it out"), yes=_("It is a game"))
            yield Question(message % {"label": quoted(label)}, choices)


def _whole_games(page: Page) -> Iterator[Question]:
    """A row under players' names may be less than a game, or more."""
    said, seen = page.options.answers, {"row": page.drafts[0].row}
    own = {name.key: column for column, name in page.players.items()}
    rows = [cells for _number, cells in page.grid.body[: len(own)]]
    if all(row[0].key in own and not row[own[row[0].key]].is_result for row in rows):
        message = _(
            "From row %(row)s on, the rows have the same names as the columns, like a table of "
            "who beat whom. An import needs a row for each game."
        )
        yield Question(message % seen)
    repeats = any((a.label, a.date) == (b.label, b.date) for a, b in pairwise(page.drafts))
    has_hands = any(cell.word in ("round", "hand") for cell in page.grid.header)
    has_games = any(not c.header.word.startswith("table") for c in page.columns(Role.TABLE))
    if has_games and has_hands and repeats and "rows" not in said:
        message = _(
            "From row %(row)s on, several rows have one game's number, like the hands of a game. "
            "An import needs each game's final scores."
        )
        yield Question(message % seen, answers("rows", tables=_("Each row is a table")))
    long = [c.numbers for c in page.columns(Role.RESULTS) if len(c.numbers) >= RUN - 1]
    only_grow = all(values == sorted(values) and values[0] < values[-1] for values in long)
    if len(long) > 2 and only_grow and "totals" not in said:
        message = _(
            "From row %(row)s on, every player's number only grows, like a running total. "
            "An import needs each game's own scores."
        )
        yield Question(message % seen, answers("totals", no=_("These are each game's own scores")))


def _about(seat: Seat) -> dict[str, object]:
    return {"row": seat.row.number, "name": quoted(seat.name), "cell": quoted(seat.result)}


def _zeros(page: Page) -> Iterator[Question]:
    """Some sheets fill in 0 for whoever stayed at home, and for the weeks to come."""
    tables = [draft.seats for draft in page.drafts]
    zeros = [[seat for seat in seats if seat.result.number == 0] for seats in tables]
    if "zero" in page.options.answers or page.options.values or not any(zeros):
        return
    others = [[seat.score for seat in seats if seat.score.number != 0] for seats in tables]
    if page.is_unlabelled and 2 * sum(bool(row) and count_up(row) for row in others) > len(tables):
        return  # They may be places, which has a question of its own.
    counts = list(zip(map(len, zeros), map(len, tables), strict=True))
    is_full = len(set(map(len, tables))) == 1 and sum(map(len, zeros)) > 2
    are_common = is_full and 2 * sum(0 < zero < seats - 1 for zero, seats in counts) > len(counts)
    if page.has_places or are_common or any(zero == seats > 2 for zero, seats in counts):
        message = _("In row %(row)s, %(name)s has 0, as many have. Did they play?")
        choices = answers("zero", absent=_("No, 0 did not play"), score=_("Yes, 0 is a score"))
        yield Question(message % _about(max(zeros, key=len)[0]), choices)


def _words_among_numbers(page: Page) -> Iterator[Question]:
    """A word, a sign or a gap may stand for something. Once in a long list, it is a slip."""
    # One word for everyone may say that the game was put off.
    played = (
        seats
        for seats in (draft.seats for draft in page.drafts)
        if any(s.result.is_result for s in seats)
        or all(s.result.isalpha() and s.result == seats[0].result for s in seats)
    )
    odd = [s for seats in played for s in seats if not s.result.is_result]
    counts = Counter(seat.result.plain for seat in odd)
    for seat in odd:
        word = seat.result.plain
        is_usual = counts[word] > 1 or page.shape is Shape.PLAYERS
        is_a_slip = word.startswith("#") or any(map(str.isdecimal, word))
        if (
            is_usual
            and not is_a_slip
            and (question := f"word.{word or '-'}") not in page.options.answers
        ):
            message = _("In row %(row)s, %(name)s has %(cell)s for a result. What does it mean?")
            labels = {"absent": _("Did not play"), "unfinished": _("Did not finish")}
            choices = answers(question, **labels, slip=_("It is a slip, to list as a problem"))
            yield Question(message % _about(seat), choices)


def _places_or_scores(message: str) -> Question:
    kinds = {"scores": _("Scores"), "places": _("Places")}
    return Question(message, [option(label, "values", kind) for kind, label in kinds.items()])


def _results(page: Page) -> Iterator[Question]:
    """A number beside a name may be a seat, a rating or an average, and a list may be standings."""
    for column in [] if page.options.values else page.columns(Role.RESULT):
        is_plain = words.has(column.header, words.RESULT) or not column.header.word.strip(
            "0123456789"
        )
        if column.holds_results and not (is_plain or column.index in page.decided):
            message = _(
                "The tables would be ranked by columns such as %(column)s, which has %(cell)s in "
                "row %(row)s. Are those scores or places? If neither, name the columns that are."
            )
            yield _places_or_scores(message % column.example)
    sides = page.columns(Role.PLAYER)
    signs = [len(words.FIRST_SIDE & {c.header.word, *c.header.words}) for c in sides]
    is_reversed = page.shared_scores and signs[1] > signs[0]
    if is_reversed and "first" not in page.options.answers:
        message = _("In scores such as %(cell)s in row %(row)s, whose number comes first?")
        choices = answers("first", left=quoted(sides[0].title), right=quoted(sides[1].title))
        yield Question(message % page.shared_scores[0].example, choices)
    tallies = [column for column in page.left_out if column.header.word in words.GAMES_PLAYED]
    if tallies and page.is_one_list:
        message = _(
            "With %(columns)s, this looks like standings. An import needs each game's results."
        )
        one_game = assign(Role.IGNORED, titles(tallies), _("It is one game"))
        yield Question(message % {"columns": listed(tallies)}, [one_game])


def are_places(page: Page) -> bool:
    """For numbers whose header does not say. One slip among places must not make scores of all."""
    if not page.is_unlabelled or page.options.values or page.options.low_wins:
        return page.is_unlabelled and page.options.values == "places"
    rows = [[seat.score for seat in d.seats] for d in page.drafts if not d.seats[0].place]
    fitting = sum(map(count_up, rows))
    if 2 * fitting > len(rows) or not rows:
        return True
    if 3 * fitting >= len(rows) or all({1, 2} <= {cell.place for cell in row} for row in rows):
        message = _("From row %(row)s on, the numbers read partly like places. Which are they?")
        raise _places_or_scores(message % {"row": page.drafts[0].row})
    return False


def questions(page: Page) -> Iterator[Question]:
    of_players = [_whole_games, _games, _players, _zeros]
    checks = of_players if page.shape is Shape.PLAYERS else [_games]
    for check in (*checks, _results, _words_among_numbers):
        yield from check(page)
