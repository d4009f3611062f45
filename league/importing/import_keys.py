"""What an import stores with a row, to know it again. Release 1's rows have the same keys."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any

from league.importing.sheets.cells import digest, remembered
from league.importing.sheets.sheet import SheetAdjustment, SheetTable
from league.rules import names, scoring

KEY_LENGTH = 20
name_key = remembered(names.key)


def fingerprint(moment: datetime | None, facts: Iterable[tuple[Any, ...]]) -> str:
    text = repr((moment and moment.isoformat(), sorted(facts)))
    return hashlib.sha256(text.encode()).hexdigest()[:KEY_LENGTH]


def table_key(table: SheetTable) -> str:
    """Its time and places, and then whatever else tells it from another game with those."""
    key = fingerprint(table.played_at, zip(map(name_key, table.names), table.places, strict=True))
    return key + (fingerprint(None, [(table.detail,)])[:12] if table.detail else "")


def key_by_scores(table: SheetTable) -> str:
    """Release 1's key for a table whose winner breaks a tie in scores: it left them tied."""
    scores = [own.score for own in table.extras.details if own.score is not None]
    if len(scores) < len(table.names) or len(set(scores)) >= len(set(table.places)):
        return ""
    for values in ([-score for score in scores], scores):
        in_order = [value for _place, value in sorted(zip(table.places, values, strict=True))]
        if in_order == sorted(values):
            detail = repr(sorted(map(float, values))) + table.detail
            return table_key(replace(table, places=scoring.finishes(values), detail=detail))
    return ""


def round_key(table: SheetTable) -> str:
    return table.round and digest(table.round)


def adjustment_key(entry: SheetAdjustment) -> str:
    return fingerprint(entry.played_at, [(name_key(entry.name), entry.hundredths, entry.reason)])
