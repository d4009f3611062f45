"""What an import stores with a row, to know it again. Release 1's rows have the same keys."""

import hashlib
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from league import names
from league.sheets.cells import digest, remembered
from league.sheets.tables import SheetAdjustment, SheetTable

KEY_LENGTH = 20
name_key = remembered(names.key)


def fingerprint(moment: datetime | None, facts: Iterable[tuple[Any, ...]]) -> str:
    text = repr((moment and moment.isoformat(), sorted(facts)))
    return hashlib.sha256(text.encode()).hexdigest()[:KEY_LENGTH]


def table_key(table: SheetTable) -> str:
    """Its time and places, and then whatever else tells it from another game with those."""
    key = fingerprint(table.played_at, zip(map(name_key, table.names), table.places, strict=True))
    return key + (fingerprint(None, [(table.detail,)])[:12] if table.detail else "")


def round_key(table: SheetTable) -> str:
    return table.round and digest(table.round)


def adjustment_key(entry: SheetAdjustment) -> str:
    return fingerprint(entry.played_at, [(name_key(entry.name), entry.hundredths, entry.reason)])
