"""Marks text for translation in the rules, which are free of Django. The app plugs Django's in."""

from collections.abc import Callable
from gettext import NullTranslations
from typing import Protocol


class Catalogue(Protocol):
    def gettext(self, message: str, /) -> str: ...
    def ngettext(self, singular: str, plural: str, number: int, /) -> str: ...
    def pgettext(self, context: str, message: str, /) -> str: ...


_catalogue: Catalogue = NullTranslations()
_ENGLISH_MARKS = {"DECIMAL_SEPARATOR": ".", "THOUSAND_SEPARATOR": ","}
_mark: Callable[[str], str] = _ENGLISH_MARKS.__getitem__


def use(catalogue: Catalogue, mark: Callable[[str], str] = _mark) -> None:
    global _catalogue, _mark
    _catalogue, _mark = catalogue, mark


def gettext(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(singular: str, plural: str, number: int) -> str:
    return _catalogue.ngettext(singular, plural, number)


def pgettext(context: str, message: str) -> str:
    return _catalogue.pgettext(context, message)


def gettext_noop(message: str) -> str:
    """Marks a constant. Pass it through `gettext` where it is shown."""
    return message


def thousands(number: float) -> str:
    """1,500 as the reader writes it."""
    groups = f"{number:,}".split(",")
    return _mark("THOUSAND_SEPARATOR").join(map(decimals, groups))


def decimals(number: object) -> str:
    """3.75 as the reader writes it. Only for showing: what is stored or read back has a point."""
    text = str(number)
    return text.replace(".", _mark("DECIMAL_SEPARATOR")) if "." in text else text
