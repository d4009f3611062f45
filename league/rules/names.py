"""When two spellings are one name, and when they only look alike."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from league.errors import Refused
from league.formats import thousands

MAX_LENGTH = 200
MOST_ALIKE = 5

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


class _Spelling:
    """What comparing needs of a name, worked out once."""

    def __init__(self, name: str) -> None:
        self.name, self.words = name, _bare_words(name)
        self.sorted_words, self.text = sorted(self.words), " ".join(self.words)
        self.letters = set(self.text)

    def _is_short_for(self, other: "_Spelling") -> bool:
        """Either way round: “Ada L.” beside “Ada Lovelace”, or “Jon” beside “Jonathan”."""
        first, its_first = self.words[0], other.words[0]
        pairs = zip(self.words, other.words, strict=False)
        may_be = first == its_first or min(len(first), len(its_first)) > 2
        return may_be and all(a.startswith(b) or b.startswith(a) for a, b in pairs)

    def is_like(self, other: "_Spelling") -> bool:
        if not self.words or not other.words:
            return False
        if self.sorted_words == other.sorted_words:
            return True
        if self.text[0] == other.text[0] and self._is_short_for(other):
            return True
        # Comparing sets of letters is cheap, and rules out nearly everyone.
        if abs(len(self.text) - len(other.text)) > 3 or len(self.letters ^ other.letters) > 3:
            return False
        enough = 0.85 if len(self.words) > 1 else 0.75
        return SequenceMatcher(None, self.text, other.text).ratio() >= enough


class Lookalikes:
    """Finds the known names that a new one may be a slip for."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = list(map(_Spelling, known))

    def of(self, name: str) -> list[str]:
        alike = filter(_Spelling(name).is_like, self._known)
        return [known.name for known in islice(alike, MOST_ALIKE)]
