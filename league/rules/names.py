"""When two spellings are one name, and when they only look alike."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from league.errors import Refused
from league.formats import thousands

MAX_LENGTH = 200

# Tabs and line breaks are not here, because they become spaces. Nor are the zero-width joiner
# and non-joiner, which emoji and Persian need.
_REMOVED = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f"  # Controls, which a terminal obeys.
    r"\u202a-\u202e\u2066-\u2069"  # Overrides and isolates, which turn the text after them round.
    r"\u200b\ufeff"  # Zero-width spaces.
    r"\ud800-\udfff\ufffe\uffff]"  # XML has no way to hold these.
)
# Unicode's spaces, formatting characters, and marks that need a letter to sit on.
_INKLESS_CATEGORIES = {"Zs", "Cf", "Mn", "Mc", "Me"}
_INKLESS_OTHERS = re.compile(
    r"[\u115f\u1160\u3164\uffa0"  # Hangul fillers.
    r"\u2800\ufffc\U00013441\U00013442\U0001d159"  # Blanks of Braille and other notations.
    r"\u2065\ufff0-\ufff8\U000e0000-\U000e0fff]"  # Set aside for more invisible characters.
)
# Phones and word processors change these marks without being asked.
_PLAIN_MARKS = str.maketrans("‘’ʼ“”‐‑–—", "'''\"\"----")
_STROKES = str.maketrans("øłđı", "oldi")


def tidy(name: str) -> str:
    """Users' text as it is stored and shown: one line, with no control characters."""
    return " ".join(unicodedata.normalize("NFC", _REMOVED.sub("", name)).split())


def tidy_lines(text: str) -> str:
    """The same for a longer text, which keeps its lines and their indents."""
    return "\n".join(unicodedata.normalize("NFC", _REMOVED.sub("", text)).splitlines()).strip()


def shown(text: str) -> str:
    """For quoting bad input. A space stands for each control, which may be what is wrong."""
    return "".join(tidy(character) or " " for character in text)


def is_blank(text: str) -> bool:
    """Whether a reader would see nothing."""
    return all(
        unicodedata.category(character) in _INKLESS_CATEGORIES or _INKLESS_OTHERS.match(character)
        for character in tidy(text)
    )


def key(name: str) -> str:
    """Equal for two spellings of one name. Accents tell names apart."""
    folded = unicodedata.normalize("NFKC", tidy(name)).casefold()
    return tidy(folded).translate(_PLAIN_MARKS)


def checked(name: str) -> str:
    name = tidy(name)
    if is_blank(name):
        raise Refused(_("A name is missing."))
    if max(len(name), len(key(name))) > MAX_LENGTH:
        message = _("The name “%(start)s…” is longer than %(most)s characters.")
        raise Refused(message % {"start": name[:30], "most": MAX_LENGTH})
    return name


def listed(items: Iterable[object], most: int = 12) -> str:
    """Ada, Bram and Cleo."""
    words = [str(item) for item in items]
    if len(words) > most:
        count = len(words) - most + 1
        more = ngettext("%(count)s more", "%(count)s more", count) % {"count": thousands(count)}
        words = [*words[: most - 1], more]
    if len(words) < 2:
        return "".join(words)
    *others, last = words
    comma = pgettext("between the items of a list", ", ")
    return _("%(others)s and %(last)s") % {"others": comma.join(others), "last": last}


def together(partners: Iterable[object]) -> str:
    """Ada & Bram."""
    return " & ".join(map(str, partners))


@lru_cache(maxsize=4096)  # A leaderboard sorts and searches by it each time that it is rendered.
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
