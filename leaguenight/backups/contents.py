"""Reading a backup through without restoring it, to say what it holds."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import IO, Any, NamedTuple

from django.utils import timezone

from leaguenight.backups import archive
from leaguenight.backups.holdings import Holdings


class Contents(NamedTuple):
    holdings: Holdings
    accounts: set[str]
    last_change: datetime | None


def _rows(file: IO[bytes]) -> Iterator[tuple[str, dict[str, Any]]]:
    _head, lines = archive.opened(file)
    for model, columns, rows in archive.sections(lines):
        for row in rows:
            yield model._meta.label, dict(zip(columns, row, strict=True))


def of(file: IO[bytes]) -> Contents:
    counts: Counter[str] = Counter()
    name, accounts, changes = "", set(), []
    with archive.refusing_damage():
        for label, row in _rows(file):
            if label == "league.Player" and row["merged_into_id"]:
                continue
            counts[label] += 1
            if label == "club.Club":
                name = str(row["name"])
            elif label == "auth.User":
                accounts.add(str(row["username"]))
            elif label == "league.Change":
                changes.append(timezone.localtime(datetime.fromisoformat(row["made_at"])))
    holdings = Holdings(
        name=name,
        seasons=counts["league.Season"],
        players=counts["league.Player"],
        tables=counts["league.Table"],
        brackets=counts["brackets.Bracket"],
        matches=counts["brackets.Report"],
        accounts=counts["auth.User"],
        changes=counts["league.Change"],
    )
    return Contents(holdings, accounts, max(changes, default=None))


def head_of(path: Path) -> dict[str, Any]:
    with path.open("rb") as file, archive.refusing_damage():
        return archive.opened(file)[0]


def holdings_of(path: Path) -> Holdings:
    """From its first line, unless it is of a release that wrote none there."""
    stated = head_of(path).get("holds")
    if isinstance(stated, dict) and set(stated) == set(Holdings._fields):
        return Holdings(**stated)
    with path.open("rb") as file:
        return of(file).holdings
