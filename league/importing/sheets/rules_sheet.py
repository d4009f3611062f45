"""The second worksheet of an exported workbook, which holds the season's rules."""

from collections.abc import Mapping

from league.importing.sheets.cells import unguard

TITLE = "Rules"
HEADER = ["League Night rule", "value"]


def rows(rules: Mapping[str, str]) -> list[list[str]]:
    return [[*HEADER], *map(list, rules.items())]


def is_one(rows: list[list[str]]) -> bool:
    return bool(rows) and rows[0][: len(HEADER)] == HEADER


def rules_in(rows: list[list[str]]) -> dict[str, str]:
    """As `--rule` takes them."""
    return {name.lower(): unguard(value) for name, value, *_rest in rows[1:] if name}
