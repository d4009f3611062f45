"""A list of players or entrants, pasted or saved: a name a line, or one column of a sheet."""

import re

from league import names
from league.errors import Refused
from league.sheets import cells, grid, headers
from league.sheets.layout import top_rows

MAX_LINES = 50_000
_HEADERS = {*headers.ROLES["player"], "players", "names", "entrants", "participants", "team"}
_BULLET = re.compile(r"(?:\d+[.)]|[-*•])\s+")
_TITLE_WORDS = re.compile(
    r"\b(?:bracket|cup|entrants|league|list|open|players|playoffs?|seeds|season|tournament|20\d\d)\b"
)


def _under_header(rows: grid.Rows) -> list[str] | None:
    for index in top_rows(rows):
        words = [headers.word(cell) for cell in rows[index]]
        # A word like "Player" far down an unbroken list is somebody's name.
        is_top = index < 2 or not any(rows[index - 1]) or sum(map(bool, words)) > 1
        column = next((c for c, word in enumerate(words) if word in _HEADERS), None)
        if is_top and column is not None:
            body = [row for row in rows[index + 1 :] if column < len(row) and row[column]]
            if "seed" in words:
                body.sort(key=lambda row: _seed(row, words.index("seed")))
            return [row[column] for row in body]
    return None


def _seed(row: list[str], column: int) -> float:
    seed = cells.place(row[column]) if column < len(row) else None
    return float(seed or "inf")


def _without_header(rows: grid.Rows) -> list[str]:
    lines = []
    for row in rows:
        filled = [cell for cell in row if cell]
        # Numbers beside a name are seeds or ratings. Words are all the name: "Lovelace, Ada".
        lines.append(", ".join([cell for cell in filled if not cells.is_number(cell)] or filled))
    first = next((index for index, line in enumerate(lines) if line), 0)
    title, rest = "".join(lines[first : first + 1]), lines[first + 1 :]
    if title.endswith(":") or title.startswith("# "):
        return rest
    if any(rest) and not rest[0]:
        longest = max(len(line.split()) for line in rest)
        if len(title.split()) > longest + 1 or _TITLE_WORDS.search(title.lower()):
            raise Refused(
                f"Is {cells.quoted(title)} a title or a name? "
                "Delete that line, or the empty line below it."
            )
    return lines


def _names(rows: grid.Rows) -> list[str]:
    if len(rows) > MAX_LINES:
        raise Refused(f"The list has more than the limit of {MAX_LINES:,} lines.")
    found = _under_header(rows)
    lines = [
        line for line in (_without_header(rows) if found is None else found) if names.tidy(line)
    ]
    lines = [line for line in lines if not line.startswith(("```", "sep="))]
    if all(_BULLET.match(line) for line in lines):
        lines = [_BULLET.sub("", line, count=1) for line in lines]
    return [names.checked(cells.unguard(line)) for line in lines]


def from_text(text: str) -> list[str]:
    return _names(grid.split(text))


def from_file(content: bytes, encoding: str = "") -> list[str]:
    return _names(next(iter(grid.read(content, encoding).values())))
