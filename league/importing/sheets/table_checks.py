"""Whether the tables that a layout gives are what the file means by its rows."""

from collections import defaultdict

from django.utils.translation import gettext as _

from league.importing.sheets import cells, headers, numbers, order
from league.importing.sheets.cells import quoted
from league.importing.sheets.layout import Shape
from league.importing.sheets.options import Options
from league.importing.sheets.questions import Question, answer
from league.importing.sheets.sample import SAMPLE_ROWS, Sample
from league.importing.sheets.shapes import Seat
from league.rules import names

Groups = list[list[Seat]]


def _mutual(sample: Sample, groups: Groups, column: int) -> list[tuple[Seat, Seat]]:
    """Who names whom in a column, if everyone there is named back."""
    found = []
    for seats in groups[:SAMPLE_ROWS]:
        seated = {names.key(seat.name): seat for seat in seats}
        named = {key: names.key(sample.cell(seat.row, column)) for key, seat in seated.items()}
        for one, other in named.items():
            if other and (one == other or named.get(other) != one):
                return []
            found += [(seated[one], seated[other])] if other else []
    return found


def _opponents_are_the_table(sample: Sample, groups: Groups, options: Options) -> None:
    """A row may name who it played with and against."""
    spare = [column for column in sample.unused() if sample.holds_names(column)]
    partners = [c for c in spare if sample.words[c].startswith(headers.PARTNERS)]
    opponents = [c for c in spare if sample.words[c].startswith(headers.OPPONENTS)]
    for column in spare:  # Under any other header, partners show by their equal results.
        if column not in partners + opponents and (met_by := _mutual(sample, groups, column)):
            are_equal = all((a.place, a.score) == (b.place, b.score) for a, b in met_by)
            (partners if are_equal else opponents).append(column)
    for seat, *others in groups if opponents else []:
        met = names.key(" ".join(sample.cell(seat.row, c) for c in [*partners, *opponents]))
        if strangers := [other for other in others if names.key(other.name) not in met]:
            message = _(
                "By %(columns)s, %(name)s in row %(row)s did not play %(other)s, yet no column "
                "puts them at different tables. Give each table a number."
            )
            seen = {"columns": sample.listed(opponents), "row": seat.row}
            text = message % {**seen, "name": quoted(seat.name), "other": quoted(strangers[0].name)}
            if partners:
                text += " " + _("Partnerships are not supported: a table ranks single players.")
            raise Question(text, row=seat.row, flag="--column table=HEADER")
    if partners and "partners" not in options.answers:
        number, cell = sample.first(partners[0])
        message = _("Row %(row)s names a partner, %(cell)s.")
        text = message % {"row": number, "cell": quoted(cell)}
        text += " " + _("Partnerships are not supported: a table ranks single players.")
        alone = answer(_("Rank each player by their own result"), "partners", "alone")
        if max(map(len, groups)) > 4 and not opponents:  # It may be a whole round.
            raise Question(text, row=number, flag="--column table=HEADER")
        raise Question(text, [alone], number)


def _nobody_plays_in_teams(sample: Sample, groups: Groups, options: Options) -> None:
    for column in [] if "partners" in options.answers else sample.columns(["team", "pair", "side"]):
        teams = defaultdict(list)
        for number, seats in enumerate(groups[:SAMPLE_ROWS]):
            for seat in seats:
                teams[number, sample.cell(seat.row, column)].append((seat.place, seat.score))
        share = all(len(results) > 1 == len(set(results)) for results in teams.values())
        if share and column in sample.unused() and len(teams) > len(groups[:SAMPLE_ROWS]):
            message = _("From row %(row)s on, those with one %(column)s share their result.")
            text = message % {"row": groups[0][0].row, "column": sample.called(column)}
            text += " " + _("Partnerships are not supported: a table ranks single players.")
            alone = answer(_("Rank each player by their own result"), "partners", "alone")
            raise Question(text, [alone], groups[0][0].row)


def _places_part_somebody(groups: Groups, options: Options) -> None:
    """An app may give everyone the same rank, where it has none."""
    scored = [seats for seats in groups if len({seat.score for seat in seats}) > 1]
    if not scored or "order" in options.answers:
        return
    if all(len({seat.place for seat in seats}) == 1 for seats in groups):
        first = scored[0][0]
        if cells.place(first.place):
            message = _(
                "From row %(row)s on, everyone at a table has the same place, though their "
                "scores differ. Which decides?"
            )
            choices = [order.by("scores"), order.by("places")]
            raise Question(message % {"row": first.row}, choices, first.row)


def _names_are_people(groups: Groups, options: Options) -> None:
    """Takes out the rows that the user has said are no player's."""
    first = {seat.name: seat for seats in reversed(groups) for seat in seats}
    odd = {name: f"player.{headers.word(name)}" for name in first if headers.is_a_sum(name)}
    for name, question in odd.items():
        if question not in options.answers:
            message = _("In row %(row)s, %(name)s looks like a statistic. Is it a player?")
            choices = [
                answer(_("No, leave it out"), question, "no"),
                answer(_("It is a player"), question, "yes"),
            ]
            row = first[name].row
            raise Question(message % {"row": row, "name": quoted(name)}, choices, row)
        if options.answers[question] == "no":
            for seats in groups:
                seats[:] = [seat for seat in seats if seat.name != name]
    count_up = all(numbers.are_places([seat.name for seat in seats]) for seats in groups)
    if count_up and "names" not in options.answers:
        row = groups[0][0].row
        message = _(
            "From row %(row)s on, the players are called 1, 2, 3… at every table, as seats are. "
            "Which column holds their names?"
        )
        same = answer(_("These numbers are the players"), "names", "numbers")
        flag = f"--column player=HEADER or {same.flag}"
        raise Question(message % {"row": row}, [same], row, flag=flag)


def _zeros_have_played(groups: Groups, options: Options) -> None:
    """Some sheets fill in 0 for whoever stayed at home, and for the weeks to come."""
    if "zero" in options.answers or options.values:
        return
    others = [[seat.score for seat in seats if seat.score != "0"] for seats in groups]
    if 2 * sum(bool(row) and numbers.are_places(row) for row in others) > len(groups):
        return  # They may be places, which has a question of its own.
    zeros = [[seat for seat in seats if cells.number(seat.score) == 0] for seats in groups]
    counts = list(zip(map(len, zeros), map(len, groups), strict=True))
    is_full = len(set(map(len, groups))) == 1
    has_empty_game = any(zero == seats > 2 for zero, seats in counts)
    are_common = is_full and 2 * sum(0 < zero < seats - 1 for zero, seats in counts) > len(counts)
    if has_empty_game or (are_common and sum(map(len, zeros)) > 2):
        seat = max(zeros, key=len)[0]
        message = _("In row %(row)s, %(name)s has 0, as many have. Did they play?")
        choices = [
            answer(_("No, 0 did not play"), "zero", "absent"),
            answer(_("Yes, 0 is a score"), "zero", "score"),
        ]
        raise Question(message % {"row": seat.row, "name": quoted(seat.name)}, choices, seat.row)


def check(sample: Sample, groups: Groups, options: Options) -> None:
    """Raises the first question that the options have not answered."""
    if not groups:
        return
    if sample.layout.shape is Shape.PLAYERS:
        _zeros_have_played(groups, options)
        return
    if sample.layout.shape is Shape.ROWS:
        _opponents_are_the_table(sample, groups, options)
        _nobody_plays_in_teams(sample, groups, options)
        _places_part_somebody(groups, options)
    _names_are_people(groups, options)
