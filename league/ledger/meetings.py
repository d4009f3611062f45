"""Whom a player has met at tables: as opponents, and as partners."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet

from league.ledger.facts import SOMEONE_LOST, Row
from league.rules import names


class Record(NamedTuple):
    """How often they finished ahead of an opponent, level and behind."""

    player_id: int
    name: str
    ahead: int
    level: int
    behind: int

    @property
    def tables(self) -> int:
        return self.ahead + self.level + self.behind


class Partnership(NamedTuple):
    player_id: int
    name: str
    tables: int
    wins: int


class Met(NamedTuple):
    """Most met first."""

    opponents: list[Record]
    partners: list[Partnership]


def counts(own: QuerySet) -> QuerySet:
    """A row for `met`, for each player at the tables of one player's results."""
    theirs = F("table__results__finish")
    is_partner = Q(side=F("table__results__side"), finish=theirs)
    others = "table__results__player", "table__results__player__name"
    rows: QuerySet = (
        own.filter(table__is_bye=False)
        .values_list(*others)
        .annotate(
            ahead=Count("id", filter=Q(finish__lt=theirs)),
            level=Count("id", filter=Q(finish=theirs)),
            behind=Count("id", filter=Q(finish__gt=theirs)),
            together=Count("id", filter=is_partner),
            won=Count("id", filter=is_partner & Q(finish=1) & SOMEONE_LOST),
        )
    )
    return rows


def _most_met(one: Record | Partnership) -> tuple[int, str, int]:
    return -one.tables, names.bare(one.name), one.player_id


def met(player: int, rows: Iterable[Row]) -> Met:
    opponents, partners = [], []
    for other, name, ahead, level, behind, together, won in rows:
        if other == player:
            continue
        if together:
            partners.append(Partnership(other, name, together, won))
        if ahead or level > together or behind:
            opponents.append(Record(other, name, ahead, level - together, behind))
    return Met(sorted(opponents, key=_most_met), sorted(partners, key=_most_met))
