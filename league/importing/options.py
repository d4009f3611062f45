"""What the organizer has said about a file, and the questions that ask them to say more."""

import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from league.errors import Refused
from league.files.text import quoted
from league.importing.mapping import Role
from league.rules import names

# Options as JSON, as a page posts them. An empty value overrules a remembered one.
Said = Mapping[str, Any]


@dataclass(frozen=True)
class Options:
    """Whatever is empty, we work out or ask."""

    columns: Mapping[str, Role] = field(default_factory=dict)  # By header, or by number as `#3`.
    header_row: int = 0
    roles: Sequence[Role] = ()  # From the preview's menus, in place of our proposal.
    answers: Mapping[str, str] = field(default_factory=dict)
    games: Sequence[str] = ()  # Of a BG Stats export. With none, all.
    reentries: bool = False
    low_wins: bool = False
    transpose: bool = False
    every_sheet: bool = False
    dates: str = ""
    decimal: str = ""
    values: str = ""
    encoding: str = ""
    separator: str = ""
    sheet: str = ""
    year: int = 0  # Of the first date that has none.
    played_at: str = ""
    # Nobody says the rest, which are the season's. Its roles are by their headers' digests.
    earlier_roles: Mapping[str, str] = field(default_factory=dict)
    known_names: Collection[str] = ()  # Their keys.
    side_size: int = 1
    left_sides_out: bool = False  # Whether its last file was read without them.

    def leaves_sides_out(self, were_in_the_last_file: bool = True) -> bool:
        said = self.answers.get("partners")
        return said == "alone" if said else self.left_sides_out and were_in_the_last_file

    @classmethod
    def of(cls, *steps: Said) -> "Options":
        """They may come from a form, so anything else is refused."""
        try:
            said = merged(*steps)
            return cls(**{name: _READERS[name](value) for name, value in said.items() if value})
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise Refused(_("These are not options for reading a sheet.")) from error


_READERS: dict[str, Any] = {
    "columns": lambda said: {header: Role(role) for header, role in said.items()},
    "roles": lambda said: tuple(map(Role, said)),
    "answers": lambda said: {question: str(answer) for question, answer in said.items()},
    "games": lambda said: tuple(map(str, said)),
    "decimal": {"point": "point", "comma": "comma"}.__getitem__,
    "dates": {"dmy": "dmy", "mdy": "mdy", "ymd": "ymd"}.__getitem__,
    **dict.fromkeys(["header_row", "year"], int),
    **dict.fromkeys(["reentries", "low_wins", "transpose", "every_sheet"], bool),
    **dict.fromkeys(["values", "encoding", "separator", "sheet", "played_at"], str),
}


def merged(*steps: Said) -> dict[str, Any]:
    """A later step wins. Columns and answers are added to."""
    said: dict[str, Any] = {}
    for step in steps:
        for name, value in step.items():
            adds = isinstance(value, dict) and isinstance(said.get(name), dict)
            said[name] = said[name] | value if adds else value
    return said


class Choice(NamedTuple):
    label: str
    said: Said
    flag: str


def option(label: str, name: str, value: str | bool = True) -> Choice:
    flag = f"--{name.replace('_', '-')}" + ("" if value is True else f" {shlex.quote(str(value))}")
    return Choice(label, {name: value}, flag)


def answers(question: str, **labels: str) -> list[Choice]:
    """A choice for each of a question's answers."""
    return [
        Choice(label, {"answers": {question: key}}, f"--answer {shlex.quote(f'{question}={key}')}")
        for key, label in labels.items()
    ]


def assign(role: Role, titles: Sequence[str], label: str = "") -> Choice:
    """Gives these columns a role."""
    flag, prefix = ("--ignore", "") if role is Role.IGNORED else ("--column", f"{role}=")
    flags = " ".join(f"{flag} {shlex.quote(prefix + title)}" for title in titles)
    label = label or f"{role.label}: {names.listed(map(quoted, titles))}"
    return Choice(label, {"columns": dict.fromkeys(titles, str(role))}, flags)


def both(one: Choice, other: Choice) -> Choice:
    """Under the first one's label."""
    return Choice(one.label, merged(one.said, other.said), f"{one.flag} {other.flag}")


def transposing() -> Choice:
    return option(_("Each row is a player, and each column a game"), "transpose")


class Question(Refused):
    """Its message says what was seen, in which row, and asks.

    It is answered by one of its `choices`, or by typing the option that it `asks` for.
    """

    def __init__(self, message: str, choices: Sequence[Choice] = (), asks: str = "") -> None:
        typed = {"year": ["--year N"], "played_at": ["--played-at WHEN"]}.get(asks, [])
        super().__init__(message, " or ".join([*typed, *(choice.flag for choice in choices)]))
        self.choices, self.asks = list(choices), asks
