from league.models.base import Stored
from league.models.history import Change, record
from league.models.imports import Import, Upload
from league.models.invitation import Invitation
from league.models.player import Merge, Player
from league.models.season import RULE_NAMES, CheckIn, Member, Season, Standing
from league.models.table import Adjustment, Result, Table, night_of, when
from league.models.writes import Revision, reading, writing

__all__ = [
    "RULE_NAMES",
    "Adjustment",
    "Change",
    "CheckIn",
    "Import",
    "Invitation",
    "Member",
    "Merge",
    "Player",
    "Result",
    "Revision",
    "Season",
    "Standing",
    "Stored",
    "Table",
    "Upload",
    "night_of",
    "reading",
    "record",
    "when",
    "writing",
]
