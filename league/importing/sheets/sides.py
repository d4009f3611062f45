"""Sheets of matches, where a row names its sides and then says how it ended."""

from collections import defaultdict
from itertools import combinations

from django.utils.translation import gettext as _

from league.importing.sheets import cells, headers
from league.importing.sheets.cells import quoted
from league.importing.sheets.layout import Shape
from league.importing.sheets.options import Options
from league.importing.sheets.questions import Question, answer
from league.importing.sheets.sample import SAMPLE_ROWS, Sample


def pairs(sample: Sample, free: list[int]) -> dict[int, tuple[str, int]]:
    """Each side's column with its result's: `Home legs`, a score such as 3-1, or the winner."""
    families: dict[str, dict[str, int]] = defaultdict(dict)
    for column in free:
        side, rest = headers.side(sample.words[column])
        if side:
            families[rest][side] = column
    named = (families[rest] for rest in ("name", "", "team", "teamname", "player", "side"))
    sides = next((f for f in named if len(f) > 1 and sample.holds_names(min(f.values()))), {})
    if not sides:
        return {}
    for rest in [*headers.ROLES["score"], *headers.TALLIES]:
        if families[rest].keys() == sides.keys():
            return {column: ("score", families[rest][side]) for side, column in sides.items()}
    # Beside a winner, 3-1 may be written from the winner's side.
    if "winner" in sample.roles and "player" not in sample.roles:
        return dict.fromkeys(sides.values(), ("winner", sample.roles["winner"]))
    for column in sample.columns([*headers.ROLES["score"], "result"]):
        if len(sides) == 2 and sample.mostly(column, cells.both_scores):
            return dict.fromkeys(sides.values(), ("score", column))
    return {}


def check(sample: Sample, options: Options) -> None:
    """Beside two columns of names, the numbers are more likely theirs than other players'.

    The answer that says so changes the layout.
    """
    layout, said = sample.layout, options.answers.get("rows")
    players = set(layout.player_names().values())
    values = {c: set(sample.values(c, SAMPLE_ROWS)) for c in sample.unexplained_names()}
    named = [column for column in values if players.isdisjoint(values[column])]
    meet = [two for two in combinations(named, 2) if values[two[0]] & values[two[1]]]
    seats = [
        column
        for column in named
        if sample.words[column] and headers.is_a_seat(sample.header[column])
    ]
    sides = seats if seats[1:] else sorted({column for two in meet for column in two})
    if len(named) == len(layout.players):
        sides = named
    fit = len(sides) == len(layout.players)
    if said == "sides" and fit:
        layout.pairs = {s: ("score", c) for s, c in zip(sides, layout.players, strict=True)}
        layout.shape, layout.players = Shape.PAIRS, []
    elif sides and said != "tables":
        message = _("The columns %(columns)s hold names, such as %(cell)s in row %(row)s.")
        row, cell = sample.first(sides[0])
        seen = {"columns": sample.listed(sides), "cell": quoted(cell), "row": row}
        results = {"columns": sample.listed(layout.players)}
        choices = []
        if fit:
            label = _("Yes, and their scores are %(columns)s, in that order") % results
            choices.append(answer(label, "rows", "sides"))
        if options.reading or not seats[1:]:
            choices.append(answer(_("No, the players are %(columns)s") % results, "rows", "tables"))
        asked = _("Are they who played?") if choices else _("Which column holds each one's result?")
        raise Question(f"{message % seen} {asked}", choices, row)
