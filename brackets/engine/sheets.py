"""A bracket cut into sheets of paper, each small enough to print names at 7 points.

Each side is cut every four rounds. What is left are small trees, which are stacked on the sheets.
"""

from collections import defaultdict
from collections.abc import Sequence

from brackets.engine import layout
from brackets.engine.layout import COLUMN, LEFT, TOP, Panel
from brackets.engine.structure import Match, Side

COLUMNS = 4
# 190 by 247 mm, which both A4 and Letter have room for.
WIDTH, HEIGHT = LEFT + (COLUMNS - 1) * COLUMN + layout.WIDTH + layout.MARGIN, 1310
TITLE_HEIGHT = 36
POINTER_HEIGHT = 16
ROW = layout.HEIGHT + 4 + POINTER_HEIGHT

Tree = dict[Match, tuple[int, int]]  # Positions, with the top row at 0.


def _trees(columns: dict[Match, int]) -> list[Tree]:
    """The matches of some neighbouring rounds, top down."""

    def place(match: Match, tree: Tree) -> int:
        sources = dict.fromkeys(s.source for s in match.slots if s.source and not s.loser)
        feeders = [source for source in sources if source in columns]
        if feeders:
            y = sum(place(feeder, tree) for feeder in feeders) // len(feeders)
        else:
            y = max((y + ROW for _x, y in tree.values()), default=0)
        tree[match] = LEFT + columns[match] * COLUMN, y
        return y

    trees: list[Tree] = []
    for match in columns:
        if match.winner_to not in columns:
            trees.append({})
            place(match, trees[-1])
    return trees


def _bands(panel: Panel) -> list[list[Tree]]:
    bands: dict[int, dict[Match, int]] = defaultdict(dict)
    for match, (x, _y) in sorted(panel.positions.items(), key=lambda item: item[1][1]):
        band, column = divmod((x - LEFT) // COLUMN, COLUMNS)
        bands[band][match] = column
    return [_trees(bands[band]) for band in sorted(bands)]


def _height(tree: Tree) -> int:
    """A match at the foot of its tree may have two pointers: its winner's and its loser's."""
    lowest = max(y for _x, y in tree.values())
    _x, last = list(tree.values())[-1]
    return lowest + ROW + (POINTER_HEIGHT if last == lowest else 0)


def sheets(matches: Sequence[Match]) -> list[list[tuple[int, Panel]]]:
    """Each sheet's panels, and how far down it each one starts."""
    made: list[list[tuple[int, Panel]]] = [[]]
    used = 0
    for side in layout.panels(matches):
        for trees in _bands(side):
            panel = None
            for tree in trees:
                has_own_heading = any(match.side is Side.THIRD for match in tree)
                above = TOP if has_own_heading else 0
                if used + above + _height(tree) + (0 if panel else TITLE_HEIGHT + TOP) > HEIGHT:
                    made.append([])
                    panel, used = None, 0
                if not panel:
                    panel, top = Panel(side.title), used + TITLE_HEIGHT
                    made[-1].append((top, panel))
                    used = top + TOP
                down = used + above - top
                panel.positions |= {match: (x, y + down) for match, (x, y) in tree.items()}
                used += above + _height(tree)
    return made
