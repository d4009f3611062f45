"""Numbers as the reader writes them."""

from decimal import Decimal
from typing import Any

from django.utils.formats import get_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext_lazy

from league.rules.scoring import as_points, plainly

# Ours are all places, and Django's Japanese has the word for turns.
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


def ordinal(place: int | None) -> str:
    if not place:
        return ""
    return str(ORDINALS[-1 if place % 100 in (11, 12, 13) else place % 10]).format(place)


def thousands(number: float) -> str:
    """1,500 as the reader writes it."""
    if isinstance(number, int) and 0 <= number < 1000:
        return str(number)
    groups = f"{number:,}".split(",")
    return str(get_format("THOUSAND_SEPARATOR")).join(map(decimals, groups))


def decimals(number: object) -> str:
    """3.75 as the reader writes it. Only for showing: what is stored or read back has a point."""
    text = str(number)
    return text.replace(".", get_format("DECIMAL_SEPARATOR")) if "." in text else text


def points(hundredths: int | None) -> str:
    return "" if hundredths is None else decimals(as_points(hundredths)).replace("-", "−")


def signed(hundredths: int | None) -> str:
    return f"+{points(hundredths)}" if hundredths and hundredths > 0 else points(hundredths)


def number(value: Decimal) -> str:
    return decimals(plainly(value)).replace("-", "−")


def details(result: Any) -> str:
    """What else is known of a result, such as “score 42300 · 2 knockouts”."""
    said = []
    if result.score is not None:
        said.append(_("score %(score)s") % {"score": number(result.score)})
    if count := result.knockouts:
        said.append(ngettext("%(count)s knockout", "%(count)s knockouts", count) % {"count": count})
    if count := result.rebuys:
        said.append(ngettext("%(count)s rebuy", "%(count)s rebuys", count) % {"count": count})
    return " · ".join(said)


def tone(change: int | None) -> str:
    """The CSS class for a change."""
    return "level" if not change else "gain" if change > 0 else "loss"
