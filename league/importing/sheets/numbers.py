"""What a sheet's numbers are, taken together: places or scores, and with which decimal mark."""

import re
from collections import Counter
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from league.importing.sheets import cells, extras
from league.importing.sheets.cells import quoted
from league.importing.sheets.questions import Question, setting
from league.importing.sheets.shapes import Seat
from league.rules import scoring


def counts_up(seats: list[Seat]) -> bool:
    return are_places([seat.score for seat in seats])


def are_places(written: list[str]) -> bool:
    """Whether they read 1, 2, 3…, with ties written in any of the usual ways."""
    values: list[Any] = [cells.place(cell) for cell in written if not cells.is_unfinished(cell)]
    if None in values:
        return False
    finishes = scoring.finishes(values)
    steps = {value: step for step, value in enumerate(sorted(set(values)), 1)}
    dense = [steps[value] for value in values]
    tied = Counter(finishes)
    means = [finish + Decimal(tied[finish] - 1) / 2 for finish in finishes]
    return values in (finishes, dense, means)


def _scores(groups: list[list[Seat]]) -> set[str]:
    return {extras.score_cell(seat) for seats in groups for seat in seats}


def doubtful_score(groups: list[list[Seat]]) -> str:
    """Nobody writes 42.300 for 42.3, unless other scores show that the point is decimal."""
    dotted = [score for score in _scores(groups) if "." in score]
    dotted = [score for score in dotted if not isinstance(score, cells.Numeric)]
    if all(cells.number(score, "comma") is not None for score in dotted):
        padded = [score for score in dotted if re.search(r"\.\d\d0", score)]
        return quoted(min(padded)) if padded else ""
    return ""


def which_mark(quoted_score: str) -> Question:
    message = _("In scores such as %(score)s, is the decimal mark a point or a comma?")
    marks = {"point": _("Point: 1,234.5"), "comma": _("Comma: 1.234,5")}
    choices = [setting(label, "decimal", mark) for mark, label in marks.items()]
    return Question(message % {"score": quoted_score}, choices)


def decimal_mark(groups: list[list[Seat]]) -> str:
    """The mark that reads more scores. Where both do, it matters only if it changes a place."""
    scored = [[seat.score for seat in seats] for seats in groups if not any(s.place for s in seats)]
    scored = [[score for score in row if not cells.is_unfinished(score)] for row in scored]
    scores = {score for row in scored for score in row} or _scores(groups)
    point, comma = (
        sum(cells.number(s, mark) is not None for s in scores) for mark in ("point", "comma")
    )
    if point != comma:
        return "point" if point > comma else "comma"
    for row in scored:
        one, other = ([cells.number(s, mark) for s in row] for mark in ("point", "comma"))
        if (
            one != other
            and None not in one + other
            and scoring.finishes(one) != scoring.finishes(other)
        ):
            example = next(s for s in row if cells.number(s) != cells.number(s, "comma"))
            raise which_mark(quoted(example))
    return "point"
