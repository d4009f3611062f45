"""When two spellings are one name, and when they only look alike."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher

from league.errors import Refused

MAX_LENGTH = 200

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\ufeff\ufffe\uffff\ud800-\udfff]"
)
# Phones and word processors change these marks without being asked.
_PLAIN_MARKS = str.maketrans("‘’ʼ“”‐‑–—", "'''\"\"----")
_STROKES = str.maketrans("øłđı", "oldi")


def tidy(name: str) -> str:
    """The name as it is stored and shown."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", name)).split())


def key(name: str) -> str:
    """Equal for two spellings of one name. Accents tell names apart."""
    folded = unicodedata.normalize("NFKC", tidy(name)).casefold()
    return tidy(folded).translate(_PLAIN_MARKS)


def checked(name: str) -> str:
    name = tidy(name)
    if not name:
        raise Refused("A name is missing.")
    if max(len(name), len(key(name))) > MAX_LENGTH:
        raise Refused(f"The name “{name[:30]}…” is longer than {MAX_LENGTH} characters.")
    return name


def listed(items: Iterable[object], most: int = 12) -> str:
    """Ada, Bram and Cleo."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def bare(name: str) -> str:
    """Without accents, for searching: zoe finds Zoë, and soren finds Søren."""
    letters = unicodedata.normalize("NFD", key(name)).translate(_STROKES)
    return "".join(c for c in letters if not unicodedata.combining(c))


def _bare_words(name: str) -> list[str]:
    return re.findall(r"\w+", bare(name))


def _alike(one: list[str], other: list[str]) -> bool:
    if not one or not other:
        return False
    if sorted(one) == sorted(other):
        return True
    # "Ada" or "Ada L." beside "Ada Lovelace", and "Jon" beside "Jonathan".
    if (one[0] == other[0] or min(len(one[0]), len(other[0])) > 2) and all(
        a.startswith(b) or b.startswith(a) for a, b in zip(one, other, strict=False)
    ):
        return True
    left, right = " ".join(one), " ".join(other)
    # Comparing sets of letters is cheap, and rules out nearly everyone.
    if abs(len(left) - len(right)) > 3 or len(set(left) ^ set(right)) > 3:
        return False
    return SequenceMatcher(None, left, right).ratio() >= (0.85 if len(one) > 1 else 0.75)


class Lookalikes:
    """Finds the known names that a new one may be a slip for."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = [(name, _bare_words(name)) for name in known]

    def of(self, name: str) -> list[str]:
        words = _bare_words(name)
        return [known for known, theirs in self._known if _alike(words, theirs)][:5]
