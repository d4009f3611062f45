"""A table as the season has it or as the file has it, in one form, so that the two compare."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple, TypeVar

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from league.files.cells import digest
from league.formats import decimals
from league.importing.tables import FileTable, name_key
from league.ledger.facts import ORDER
from league.models import Result, Season, night_of, when
from league.models.moments import has_a_time
from league.models.table import Occasion
from league.rules import scoring
from league.rules.scoring import DNF, NO_DETAILS, Details

Facts = TypeVar("Facts", Details, Occasion)


class Finish(NamedTuple):
    place: int  # Those who did not finish share the last.
    did_not_finish: bool
    details: Details


def _over(told: Facts, stored: Facts) -> Facts:
    """What the one tells, and where it tells nothing the other's."""
    pairs = zip(told, stored, strict=True)
    values: list[Any] = [old if new in (None, "") else new for new, old in pairs]
    return type(stored)(*values)


@dataclass(eq=False)
class Version:
    key: str
    played_at: Any  # A moment. In a file without dates, None until the plan makes one up.
    label: str
    round: str
    occasion: Occasion  # In a file, its multiplier may be None.
    seats: dict[int, Finish]  # By player id. New players have negative ones.
    table: Any = None  # The `FileTable` that it is made from.
    id: int = 0
    source: int | None = None
    # A void table is no longer counted, and a final or a bracket's is not a file's to change.
    may_change: bool = False
    is_bye: bool = False

    @classmethod
    def of(cls, table: FileTable, ids: Mapping[str, int]) -> "Version":
        seated = zip(table.names, table.places, table.orders, table.details, strict=True)
        seats = {ids[name_key(n)]: Finish(p, order == DNF, own) for n, p, order, own in seated}
        occasion = Occasion._make([table.multiplier, table.game, table.venue])
        round = table.round and digest(table.round)
        facts = table.key, table.played_at, table.label, round, occasion, seats
        return cls(*facts, table, is_bye=table.is_bye)

    @property
    def night(self) -> date | None:
        return night_of(self.played_at) if self.played_at else None

    @cached_property
    def result(self) -> frozenset[tuple[int, int]]:
        return frozenset((player, own.place) for player, own in self.seats.items())

    @cached_property
    def scores(self) -> frozenset[tuple[int, Decimal]]:
        scores = ((player, own.details.score) for player, own in self.seats.items())
        return frozenset((player, score) for player, score in scores if score is not None)

    @property
    def sides(self) -> list[list[int]]:
        """Each one's players. Someone without a partner is a side of one."""
        players = list(self.seats)
        sides = scoring.sides_of([own.details for own in self.seats.values()])
        return [[players[seat] for seat in side] for side in sides]

    @cached_property
    def partners(self) -> frozenset[frozenset[int]]:
        """Equal for the same sides, however they are numbered."""
        return frozenset(frozenset(side) for side in self.sides if side[1:])

    @property
    def total(self) -> Decimal:
        """Of the scores. Partners share one."""
        return Decimal(sum(self.seats[side[0]].details.score or 0 for side in self.sides))

    def corrected_by(self, new: "Version") -> "Version":
        """What the file does not tell, such as scores or the time of day, stays."""
        is_timed = new.played_at and has_a_time(new.played_at)
        played_at = new.played_at if is_timed or new.night not in (None, self.night) else None
        keeps_sides = new.partners == self.partners if new.partners else new.result == self.result
        seats = {}
        for player, own in new.seats.items():
            before = self.seats[player].details if player in self.seats else NO_DETAILS
            side = (before if keeps_sides else own.details).side
            seats[player] = own._replace(details=_over(own.details, before)._replace(side=side))
        where = {"played_at": played_at or self.played_at, "label": new.label or self.label}
        occasion = _over(new.occasion, self.occasion)
        return replace(self, key=new.key, table=new.table, occasion=occasion, seats=seats, **where)

    def filled_from(self, new: "Version") -> "Version":
        """With what it lacks from one that has the same result. A multiplier of 1 is a blank."""
        multiplier, game, venue = self.occasion
        own = Occasion._make([None if multiplier == 1 else multiplier, game, venue])
        occasion = _over(own, _over(new.occasion, self.occasion))
        seats, takes_sides = {}, new.partners and not self.partners
        for player, seat in self.seats.items():
            told = new.seats[player].details
            side = (told if takes_sides else seat.details).side
            seats[player] = seat._replace(details=_over(seat.details, told)._replace(side=side))
        return replace(self, table=new.table, occasion=occasion, seats=seats)

    def says_the_same_as(self, other: "Version") -> bool:
        return (self.occasion, self.seats) == (other.occasion, other.seats)

    @property
    def paid_by(self) -> tuple[list[int], list[Details]]:
        seats = self.seats.values()
        return [DNF if own.did_not_finish else own.place for own in seats], [
            o.details for o in seats
        ]

    def game(self) -> scoring.Game:
        night, multiplier = night_of(self.played_at), self.occasion.multiplier
        players = list(self.seats)
        return scoring.Game(self.played_at, players, *self.paid_by, multiplier, night, self.is_bye)

    def texts(self, name_of: Mapping[int, str]) -> list[str]:
        """For showing it: when and what, and then each seat."""
        multiplier, game, venue = self.occasion
        times = "" if multiplier in (1, None) else f"×{decimals(scoring.plainly(multiplier))}"
        label = "" if self.label in ("", game) else f"#{self.label}"
        texts = [" · ".join(filter(None, [when(self.played_at), label, game, venue, times]))]
        labels = "%(value)s", _("knockouts %(value)s"), _("rebuys %(value)s"), _("side %(value)s")
        for player in sorted(self.seats, key=lambda who: (self.seats[who].place, name_of[who])):
            own = self.seats[player]
            told = [
                label % {"value": decimals(scoring.plainly(Decimal(value)))}
                for label, value in zip(labels, own.details, strict=True)
                if value is not None
            ]
            place = _("DNF") if own.did_not_finish else f"{own.place}."
            place = _("Bye") + ":" if self.is_bye else place
            text = f"{place} {name_of[player]}"
            texts.append(f"{text} ({', '.join(told)})" if told else text)
        return texts


def stored_in(season: Season) -> list[Version]:
    """In the order of entry, which for an import is its file's."""
    round_of, removed, versions = dict[int, str](), set(), []
    seated: dict[int, list[tuple[int, int, Details]]] = defaultdict(list)
    for rounds, ids in season.imports.values_list("rounds", "removed"):
        round_of |= {table: round for round, tables in rounds.items() for table in tables}
        removed.update(ids)
    results = Result.objects.filter(table__season=season).order_by("id")
    for table, player, order, *own in results.values_list(
        "table", "player", ORDER, *Details._fields
    ):
        seated[table] += [(player, order, Details(*own))] if order else []
    for row in season.tables.order_by("id").values_list(named=True):
        places = scoring.finishes([order for _player, order, _own in seated[row.id]])
        seats = zip(places, seated[row.id], strict=True)
        old = Version(
            row.import_key,
            row.played_at,
            row.label,
            round_of.get(row.id, ""),
            Occasion(row.multiplier, row.game, row.venue),
            {who: Finish(place, order == DNF, own) for place, (who, order, own) in seats},
            id=row.id,
            source=row.source_id,
            may_change=row.status == "finished" and not (row.is_final or row.from_bracket),
            is_bye=row.is_bye,
        )
        # One that an import has removed is added again if the file has it again.
        versions += [] if row.id in removed and row.status == "void" else [old]
    return versions
