"""SVG text neither wraps nor clips, so it is cut to fit by an estimate of its width."""

import unicodedata
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

FONT_SIZE = 13.5  # As in drawing.css.
SURELY_FITS = 0.7  # Of the room, by the estimate, in any usual font.
# In ems.
UNUSUAL = {
    " .,:;'!|ijlI": 0.3,
    "frt()-1": 0.42,
    "mw%&ÆŒæœŵωώжмшщюыљњ": 0.88,
    "MW@—…ŴЖМШЩЮЫЉЊ": 1.0,
    "ǄǅǇǊǱⅦⅧⅫ‱⸺": 1.8,
    "⸻꧅𒐫𒈙": 4.0,
    "﷽": 10.0,
}


class Label(NamedTuple):
    text: str
    length: int = 0  # If it might overrun in a wider font, it is held to this by `textLength`.


@lru_cache(maxsize=4096)
def _ems(letter: str) -> float:
    for letters, ems in UNUSUAL.items():
        if letter in letters:
            return ems
    category = unicodedata.category(letter)
    if category in ("Mn", "Me", "Cf"):
        return 0
    if category == "So":
        return 1.3
    if unicodedata.east_asian_width(letter) in ("W", "F"):
        return 1.0
    return 0.7 if letter.isupper() else 0.58


def fit(text: str, room: float, size: float = FONT_SIZE) -> Label:
    ends = list(accumulate(_ems(letter) * size for letter in text))
    if not ends or ends[-1] <= room * SURELY_FITS:
        return Label(text)
    if ends[-1] <= room:
        return Label(text, int(ends[-1]))
    ellipsis = _ems("…") * size
    kept = text[: sum(end + ellipsis <= room for end in ends)].rstrip() + "…"
    return Label(kept, int(sum(map(_ems, kept)) * size))
