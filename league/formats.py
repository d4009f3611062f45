"""Numbers as the reader writes them."""

from django.utils.formats import get_format
from django.utils.translation import pgettext_lazy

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


def thousands(number: float) -> str:
    """1,500 as the reader writes it."""
    groups = f"{number:,}".split(",")
    return str(get_format("THOUSAND_SEPARATOR")).join(map(decimals, groups))


def decimals(number: object) -> str:
    """3.75 as the reader writes it. Only for showing: what is stored or read back has a point."""
    text = str(number)
    return text.replace(".", get_format("DECIMAL_SEPARATOR")) if "." in text else text
