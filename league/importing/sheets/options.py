"""What the user has said about a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from django.utils.translation import gettext as _

from league.errors import Refused
from league.importing.sheets.layout import Shape
from league.importing.sheets.reading import Reading


@dataclass(frozen=True)
class Options:
    """Whatever is empty, we work out or ask."""

    columns: Mapping[str, str] = field(default_factory=dict)
    ignored: Sequence[str] = ()
    reentries: bool = False
    low_wins: bool = False
    dates: str = ""
    decimal: str = ""
    encoding: str = ""
    sheet: str = ""
    values: str = ""
    shape: Shape | None = None
    # It takes the place of our guess, and of `columns`, `ignored` and `shape`.
    reading: Reading | None = None
    transpose: bool = False
    every_sheet: bool = False
    year: int | None = None  # Of the first date that has none.
    played_at: str = ""  # Of a file without dates. It holds for that one file only.
    separator: str = ""
    games: Sequence[str] = ()  # Of a BG Stats export. With none, all.
    answers: Mapping[str, str] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        """Only what has been said."""
        said = {each.name: getattr(self, each.name) for each in fields(self)}
        said |= {
            "columns": dict(self.columns),
            "ignored": list(self.ignored),
            "games": list(self.games),
            "answers": dict(self.answers),
            "shape": self.shape and str(self.shape),
            "reading": self.reading and self.reading.as_json(),
        }
        return {name: value for name, value in said.items() if value}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Options":
        """It may come from a form, so anything else is refused."""
        try:
            return cls(**{name: _read(name, value) for name, value in data.items() if value})
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
            raise Refused(_("These are not options for reading a sheet.")) from error

    def updated(self, changes: Mapping[str, Any]) -> "Options":
        """With a choice's options. Those that hold several things are added to."""
        more = Options.from_json(changes)
        added = {
            "columns": {**self.columns, **more.columns},
            "ignored": [*self.ignored, *more.ignored],
            "answers": {**self.answers, **more.answers},
        }
        return Options.from_json({**self.as_json(), **changes, **added})


def _read(name: str, value: Any) -> Any:
    match name:
        case "columns" | "answers":
            return {str(key): str(text) for key, text in value.items()}
        case "ignored" | "games":
            return tuple(map(str, value))
        case "reentries" | "low_wins" | "transpose" | "every_sheet":
            return True
        case "shape":
            return Shape(value)
        case "reading":
            return Reading.from_json(value)
        case "year":
            return int(value)
        case "decimal":
            return {"point": "point", "comma": "comma"}[value]
    return str(value)
