"""What a season remembers of how its sheet is read. `import_reading` puts it to use."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from league.history import events
from league.importing.sheets import cells, following
from league.importing.sheets.options import Options
from league.importing.sheets.questions import Choice
from league.models import Import, Season, log, writing

# Options as JSON. Unlike `Options`, it can say no: an empty value overrules a remembered one.
Said = Mapping[str, Any]

_OF_COLUMNS = {"reading", "columns", "ignored", "shape"}
_OF_THE_GRID = {"sheet", "transpose", "separator", "shape"}


class Memory(NamedTuple):
    """An import's `reading`. Whatever may hold somebody's name is a digest."""

    roles: following.Roles = {}
    shape: str = ""
    other_sheets: Sequence[str] = ()  # The worksheets that were passed over.
    options: Said = {}  # They hold for as long as the columns do.
    # Options that say what the cells mean, so the next file may speak against them.
    meanings: Said = {}
    overrules: bool = False  # Whether the last file did, and the user kept to them.
    choices: Sequence[str] = ()  # The marks of the answers to give, if we are asked again.
    year: int | None = None
    first_date: str = ""  # The year is this date's, and no other's.

    def would_choose(self, choice: Choice) -> bool:
        marks = marks_of(choice.options)
        return bool(marks) and marks <= set(self.choices)


def marks_of(options: Said) -> set[str]:
    """One for each option, and for each answer among them."""
    said = [(name, value) for name, value in options.items() if name != "answers"]
    said += [(f"answer {name}", value) for name, value in options.get("answers", {}).items()]
    return {cells.digest(json.dumps(each)) for each in said}


def of(season: Season | None) -> Memory:
    last = Import.latest_of(season)
    kept = last.reading if last else {}
    return Memory(**{name: kept[name] for name in Memory._fields if name in kept})


def forget(season: Season, *, by: str) -> None:
    """The next file is read as if it were the first."""
    with writing():
        last = Import.latest_of(season)
        if last and (last.reading or last.players):
            last.reading, last.players = {}, {}
            last.save()
            log(by, events.READING_FORGOTTEN(season=season.mention()), season)


def merged(*steps: Said) -> dict[str, Any]:
    """A later step wins. Options that hold several things are added to."""
    said: dict[str, Any] = {}
    for step in steps:
        said = {**said, **step, **Options.from_json(said).updated(step).as_json()}
    return said


def changed(said: Said, changes: Said) -> dict[str, Any]:
    """What was said about the columns ends with new roles, or when there are other columns."""
    if "reading" in changes or changes.keys() & _OF_THE_GRID:
        said = {name: value for name, value in said.items() if name not in _OF_COLUMNS}
    return merged(said, changes)
