"""Where each match is on the page. A match sits midway between the matches that feed it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from brackets.engine.structure import Match, Side

WIDTH, HEIGHT = 204, 56
COLUMN, ROW = WIDTH + 48, HEIGHT + 14
LEFT, TOP, MARGIN = 36, 40, 10


@dataclass
class Panel:
    """One side of the bracket. Positions are each match's top left corner."""

    title: str
    positions: dict[Match, tuple[int, int]] = field(default_factory=dict)

    @property
    def width(self) -> int:
        return max(x for x, y in self.positions.values()) + WIDTH + MARGIN

    @property
    def height(self) -> int:
        return max(y for x, y in self.positions.values()) + HEIGHT + MARGIN

    @property
    def headings(self) -> list[tuple[int, int, str]]:
        found = {
            match.round_name: (x, y - 10 if match.side is Side.THIRD else 22, match.round_title)
            for match, (x, y) in self.positions.items()
        }
        return list(found.values())

    def line_from(self, match: Match) -> str:
        """An SVG path to the match that the winner goes to, if that is on this side."""
        if not match.winner_to or match.winner_to not in self.positions:
            return ""
        x, y = self.positions[match]
        to_x, to_y = self.positions[match.winner_to]
        middle = HEIGHT // 2
        bend = to_x - (COLUMN - WIDTH) + 14
        return f"M{x + WIDTH} {y + middle}H{bend}V{to_y + middle}H{to_x}"


def _tree(title: str, last: Match, since: int = 1) -> Panel:
    panel, rows = Panel(title), 0

    def place(match: Match) -> int:
        nonlocal rows
        feeders = [s.source for s in match.slots if s.source and s.source.side is last.side]
        feeders = [feeder for feeder in feeders if abs(feeder.round) >= since]
        if feeders:
            y = sum(map(place, feeders)) // len(feeders)
        else:
            y = TOP + rows * ROW
            rows += 1
        panel.positions[match] = LEFT + (abs(match.round) - since) * COLUMN, y
        return y

    place(last)
    return panel


def panels(matches: Sequence[Match], winners_since: int = 1, losers_since: int = 1) -> list[Panel]:
    """A side can start at a later round, which brings its matches closer together."""
    last = {match.side: match for match in matches}
    title = _("Winners and finals") if Side.FINAL in last else _("Bracket")
    winners = _tree(title, last[Side.WINNERS], winners_since)
    x, y = winners.positions[last[Side.WINNERS]]
    beside = {
        Side.THIRD: (x, y + ROW + TOP),
        Side.FINAL: (x + COLUMN, y),
        Side.RESET: (x + 2 * COLUMN, y),
    }
    winners.positions |= {last[side]: at for side, at in beside.items() if side in last}
    if Side.LOSERS not in last:
        return [winners]
    return [winners, _tree(_("Losers"), last[Side.LOSERS], losers_since)]
