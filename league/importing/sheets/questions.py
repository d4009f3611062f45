"""What the importer asks, where a file could mean two things."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from league.errors import Refused


class Choice(NamedTuple):
    label: str
    # For `Options.updated`. It is plain JSON, so a page can post it back.
    options: Mapping[str, Any]
    flag: str


class Question(Refused):
    """Its message says what was seen, and asks.

    It is answered by one of its `choices`, or by typing the option that it `asks` for. With
    neither, the columns' roles have to be set by hand.
    """

    def __init__(
        self,
        message: str,
        choices: Sequence[Choice] = (),
        row: int | None = None,
        asks: str = "",
        flag: str = "",
    ) -> None:
        super().__init__(message, flag or " or ".join(choice.flag for choice in choices))
        self.choices, self.row, self.asks = list(choices), row, asks


def setting(label: str, option: str, value: str | bool = True) -> Choice:
    flag = f"--{option.replace('_', '-')}"
    return Choice(label, {option: value}, flag if value is True else f"{flag} {value}")


def answer(label: str, question: str, value: str) -> Choice:
    return Choice(label, {"answers": {question: value}}, f"--answer {question}={value}")


def turning() -> Choice:
    label = _("Each row is a player, and each column a game")
    return Choice(label, {"transpose": True, "reading": None}, "--transpose")
