"""Making and running brackets. Each action takes the write lock, checks, writes and logs."""

from brackets.actions.making import (
    adopt,
    create,
    lineup_of,
    preview,
    qualifying_notice,
    top_of,
)
from brackets.actions.results import ScoreDisagrees, report, set_withdrawn
from brackets.actions.seeding import reseed, respellings, seeding_version
from brackets.actions.stages import pair_round, start_elimination, undo_elimination
from brackets.actions.storing import WouldClear

__all__ = [
    "ScoreDisagrees",
    "WouldClear",
    "adopt",
    "create",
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
