from league.models.accounts import Invitation, Role, Scorekeeper, role_of
from league.models.adjustment import Adjustment
from league.models.attendance import CheckIn, Member
from league.models.base import Stored
from league.models.clock import RoundClock
from league.models.field import Entry, Field, Tap
from league.models.history import Change, log
from league.models.imports import EarlierSeat, EarlierTable, Import, Upload
from league.models.moments import night_of, when
from league.models.player import Merge, Player
from league.models.receipt import Receipt
from league.models.season import RULE_NAMES, Season
from league.models.standings import NightRanks, Standing
from league.models.table import Result, Table
from league.models.venue import Venue
from league.models.writes import WriteLock, reading, writing

__all__ = [
    "RULE_NAMES",
    "Adjustment",
    "Change",
    "CheckIn",
    "EarlierSeat",
    "EarlierTable",
    "Entry",
    "Field",
    "Import",
    "Invitation",
    "Member",
    "Merge",
    "NightRanks",
    "Player",
    "Receipt",
    "Result",
    "Role",
    "RoundClock",
    "Scorekeeper",
    "Season",
    "Standing",
    "Stored",
    "Table",
    "Tap",
    "Upload",
    "Venue",
    "WriteLock",
    "log",
    "night_of",
    "reading",
    "role_of",
    "when",
    "writing",
]
