"""The league's own language, for what has no one reader. The club's app plugs its setting in."""

from collections.abc import Callable

from django.conf import settings
from django.utils.translation import pgettext_lazy

_read: Callable[[], str | None] | None = None

# Django's `ordinal` reads these. Ours are all places, and its Japanese has the word for turns.
ORDINALS = [
    # Translators: a place in a ranking. The context says how the number ends.
    pgettext_lazy("ordinal 0", "{}th"),
    pgettext_lazy("ordinal 1", "{}st"),
    pgettext_lazy("ordinal 2", "{}nd"),
    pgettext_lazy("ordinal 3", "{}rd"),
    pgettext_lazy("ordinal 4", "{}th"),
    pgettext_lazy("ordinal 5", "{}th"),
    pgettext_lazy("ordinal 6", "{}th"),
    pgettext_lazy("ordinal 7", "{}th"),
    pgettext_lazy("ordinal 8", "{}th"),
    pgettext_lazy("ordinal 9", "{}th"),
    pgettext_lazy("ordinal 11, 12, 13", "{}th"),
]


def use(read: Callable[[], str | None]) -> None:
    global _read
    _read = read


def of_the_league() -> str:
    return (_read() if _read else None) or settings.LANGUAGE_CODE
