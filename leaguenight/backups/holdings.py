"""What a league holds, in a few figures. A backup's first line has them."""

from typing import NamedTuple

from django.contrib.auth.models import User

from brackets.models import Bracket, Report
from league.models import Change, Player, Season, Table
from leaguenight.club.models import Club


class Holdings(NamedTuple):
    name: str
    seasons: int
    players: int
    tables: int
    brackets: int
    matches: int
    accounts: int
    changes: int

    @classmethod
    def now(cls) -> "Holdings":
        return cls(
            name=Club.current().name,
            seasons=Season.objects.count(),
            players=Player.objects.filter(merged_into=None).count(),
            tables=Table.objects.count(),
            brackets=Bracket.objects.count(),
            matches=Report.objects.count(),
            accounts=User.objects.count(),
            changes=Change.objects.count(),
        )

    @property
    def is_empty(self) -> bool:
        return not any(self)
