"""Making and running brackets. Each action takes the write lock, checks, writes and logs."""

from brackets.actions.making import (
    ENTRANT_COLUMNS,
    adopt,
    create,
    identify,
    lineup_of,
    preview,
    qualifying_notice,
    top_of,
)
from brackets.actions.results import ScoreDisagrees, report, set_withdrawn
from brackets.actions.seeding import reseed, respellings, seeding_version
from brackets.actions.stages import pair_round, start_elimination, undo_elimination
from brackets.actions.storing import REPORT_COLUMNS, Confirmation, WouldClear, champion_change

__all__ = [
    "ENTRANT_COLUMNS",
    "REPORT_COLUMNS",
    "Confirmation",
    "ScoreDisagrees",
    "WouldClear",
    "adopt",
    "champion_change",
    "create",
    "identify",
    "lineup_of",
    "pair_round",
    "preview",
    "qualifying_notice",
    "report",
    "reseed",
    "respellings",
    "seeding_version",
    "set_withdrawn",
    "start_elimination",
    "top_of",
    "undo_elimination",
]
