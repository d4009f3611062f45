"""Pools and Swiss rounds, made ready for the templates that show them."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from brackets.engine import scores
from brackets.engine.opening import Tiebreak
from brackets.engine.play import Entrant, Pairing, State, Tournament
from brackets.engine.stages import Pool, StagedTournament
from brackets.engine.standings import Standing, Step

FIGURES_ACROSS = 78  # What a printed cross table has room for, beside long names.


class Row(NamedTuple):
    line: Standing
    points: str
    difference: str
    reason: str  # Why it stands above the next row, which has as many points.
    goes_on: bool
    is_last_above_cut: bool


class Cell(NamedTuple):
    """A match as the row's entrant sees it. The diagonal has none."""

    number: str = ""
    title: str = ""
    text: str = ""
    css: str = "self"
    is_anchor: bool = False  # A match has two cells, and its id goes on one.
    playable: bool = False


class SwissRound(NamedTuple):
    title: str
    matches: list[Pairing]
    byes: list[Entrant]


def _figure(value: Decimal | int, signed: bool = False) -> str:
    text = floatformat(value, "-2").replace("-", "−")
    if value != int(value):
        text = text.rstrip("0")
    return scores.shortened(f"+{text}" if signed and value > 0 else text, most=9)


def _step_figure(step: Step) -> str:
    return _figure(step.value, signed=step.tiebreak is Tiebreak.DIFFERENCE)


def _reason(line: Standing, below: Standing | None) -> str:
    if not below or below.points != line.points or not line.played:
        return ""
    for own, other in zip(line.steps, below.steps, strict=False):
        if own != other:
            return _("Ahead of %(name)s on %(tiebreak)s, %(own)s to %(other)s") % {
                "name": below.entrant.name,
                "tiebreak": own.tiebreak.label,
                "own": _step_figure(own),
                "other": _step_figure(other),
            }
    return _("Level with %(name)s on every tiebreak") % {"name": below.entrant.name}


def _cell(pairing: Pairing, title: str, slot: int, room: int) -> Cell:
    """A long score takes two lines, and one that is still too wide gives way to a letter."""
    number = str(pairing.number)
    if not pairing.is_done:
        return Cell(number, title, number, "open", slot == 0, playable=True)
    if pairing.is_drawn:
        css, text = "drawn", pgettext("a draw, in one letter", "D")
    elif pairing.winner == pairing.players[slot]:
        css, text = "won", pgettext("a win, in one letter", "W")
    else:
        css, text = "lost", pgettext("a loss, in one letter", "L")
    if pairing.forfeit and css == "lost":
        text = pgettext("a forfeit, in at most 4 letters", "FF")
    elif pairing.score and not pairing.forfeit:
        figures = list(map(scores.shortened, scores.per_slot(pairing.score)))
        own, other = figures[slot], figures[1 - slot]
        if len(own + other) <= min(room, 6):
            text = f"{own}–{other}"
        elif max(map(len, figures)) <= room:
            text = f"{own}\n{other}"
    return Cell(number, title, text, css, slot == 0, playable=pairing.state is State.REPORTED)


@dataclass
class PoolPicture:
    tournament: StagedTournament
    pool: Pool
    going_on: set[int]  # Entrants' ids: those who went on, or would as things stand.

    @property
    def title(self) -> str:
        if self.tournament.opening.pools == 1:
            return _("Standings")
        return _("Pool %(pool)s") % {"pool": self.pool.name}

    @cached_property
    def has_draws(self) -> bool:
        return any(line.drawn for line in self.pool.lines)

    @cached_property
    def rows(self) -> list[Row]:
        lines = self.pool.lines
        through = [line for line in lines if line.entrant.id in self.going_on]
        return [
            Row(
                line,
                _figure(line.points),
                _figure(line.difference, signed=True),
                _reason(line, below),
                goes_on=line.entrant.id in self.going_on,
                is_last_above_cut=bool(through and below and line is through[-1]),
            )
            for line, below in zip(lines, [*lines[1:], None], strict=True)
        ]

    @cached_property
    def cross_table(self) -> list[tuple[Entrant, list[Cell]]]:
        """By seed, so that no cell moves when a result comes in."""
        cells, members = {}, self.pool.members
        room = FIGURES_ACROSS // len(members)
        for pairing in self.pool.matches:
            first, second = pairing.players
            title = str(pairing)
            cells[first, second] = _cell(pairing, title, 0, room)
            cells[second, first] = _cell(pairing, title, 1, room)
        return [(one, [cells.get((one, other), Cell()) for other in members]) for one in members]

    @property
    def is_large(self) -> bool:
        """Whether it needs the page's whole width."""
        if self.tournament.opening.is_swiss or len(self.pool.members) > 8:
            return True
        texts = (line for _one, cells in self.cross_table for c in cells for line in c.text.split())
        return max(map(len, texts)) * len(self.pool.members) > FIGURES_ACROSS // 3


def pools(tournament: Tournament) -> list[PoolPicture]:
    """A Swiss has one, and a plain elimination none."""
    if not isinstance(tournament, StagedTournament):
        return []
    going_on = set(tournament.went_on) or {
        line.entrant.id for cut in tournament.cuts for line in cut.through
    }
    return [PoolPicture(tournament, pool, going_on) for pool in tournament.pools]


def swiss_rounds(tournament: Tournament) -> list[SwissRound]:
    if not isinstance(tournament, StagedTournament) or not tournament.opening.is_swiss:
        return []
    matches = defaultdict(list)
    for pairing in tournament.opening_matches:
        matches[pairing.match.round].append(pairing)
    by_id = {entrant.id: entrant for entrant in tournament.lineup}
    byes = defaultdict(list)
    for bye in tournament.byes:
        byes[bye.round].append(by_id[bye.first])
    return [
        SwissRound(_("Swiss round %(number)s") % {"number": number}, matches[number], byes[number])
        for number in range(1, tournament.last_round + 1)
    ]
