"""A table as the season has it or as the file has it, in one form, so that the two compare."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any, NamedTuple, TypeVar

from django.utils.translation import gettext as _

from league.formats import decimals
from league.importing.cells import digest
from league.importing.tables import FileTable, name_key
from league.ledger.facts import ORDER
from league.models import Result, Season, Table, night_of, when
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
    """What the file tells, and where it tells nothing the season's."""
    return stored._make(
        old if new in (None, "") else new for new, old in zip(told, stored, strict=True)
    )


@dataclass(slots=True, eq=False)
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

    @classmethod
    def of(cls, table: FileTable, ids: Mapping[str, int]) -> "Version":
        seats = zip(table.names, table.places, table.orders, table.details, strict=True)
        return cls(
            table.key,
            table.played_at,
            table.label,
            table.round and digest(table.round),
            Occasion(table.multiplier, table.game, table.venue),  # type: ignore[arg-type]
            {
                ids[name_key(name)]: Finish(place, order == DNF, own)
                for name, place, order, own in seats
            },
            table,
        )

    @property
    def night(self) -> date | None:
        return night_of(self.played_at) if self.played_at else None

    @property
    def result(self) -> frozenset[tuple[int, int]]:
        return frozenset((player, own.place) for player, own in self.seats.items())

    @property
    def scores(self) -> frozenset[tuple[int, Decimal]]:
        scores = ((player, own.details.score) for player, own in self.seats.items())
        return frozenset((player, score) for player, score in scores if score is not None)

    def corrected_by(self, new: "Version") -> "Version":
        """What the file does not tell, such as scores or the time of day, stays."""
        says_less = new.night in (None, self.night) and not (
            new.played_at and has_a_time(new.played_at)
        )
        before = {player: own.details for player, own in self.seats.items()}
        return replace(
            self,
            key=new.key,
            table=new.table,
            played_at=self.played_at if says_less else new.played_at,
            label=new.label or self.label,
            occasion=_over(new.occasion, self.occasion),
            seats={
                player: own._replace(details=_over(own.details, before.get(player, NO_DETAILS)))
                for player, own in new.seats.items()
            },
        )

    def filled_from(self, new: "Version") -> "Version":
        """With what it lacks from a version that has the same result. It overwrites nothing."""
        own = (
            self.occasion._replace(multiplier=None)
            if self.occasion.multiplier == 1
            else self.occasion
        )  # type: ignore[arg-type]
        return replace(
            self,
            table=new.table,
            occasion=_over(own, _over(new.occasion, self.occasion)),
            seats={
                player: seat._replace(details=_over(seat.details, new.seats[player].details))
                for player, seat in self.seats.items()
            },
        )

    def says_the_same_as(self, other: "Version") -> bool:
        return (self.occasion, self.seats) == (other.occasion, other.seats)

    def game(self) -> scoring.Game:
        orders = [DNF if own.did_not_finish else own.place for own in self.seats.values()]
        details = [own.details for own in self.seats.values()]
        paid_by = orders, details, self.occasion.multiplier
        return scoring.Game(self.played_at, list(self.seats), *paid_by, night_of(self.played_at))

    def texts(self, name_of: Mapping[int, str]) -> list[str]:
        """For showing it: when and what, and then each seat."""
        multiplier, game, venue = self.occasion
        times = "" if multiplier in (1, None) else f"×{decimals(scoring.plainly(multiplier))}"
        moment: datetime = self.played_at
        label = "" if self.label in ("", game) else f"#{self.label}"
        texts = [" · ".join(filter(None, [when(moment), label, game, venue, times]))]
        labels = "%(value)s", _("knockouts %(value)s"), _("rebuys %(value)s")
        for player, own in sorted(
            self.seats.items(), key=lambda seat: (seat[1].place, name_of[seat[0]])
        ):
            told = [
                label % {"value": decimals(scoring.plainly(Decimal(value)))}
                for label, value in zip(labels, own.details, strict=True)
                if value is not None
            ]
            text = f"{_('DNF') if own.did_not_finish else f'{own.place}.'} {name_of[player]}"
            texts.append(f"{text} ({', '.join(told)})" if told else text)
        return texts


def stored_in(season: Season) -> list[Version]:
    """In the order of entry, which for an import is its file's."""
    imports = list(season.imports.values_list("rounds", "removed"))
    round_of = {
        table: round for rounds, _ids in imports for round, own in rounds.items() for table in own
    }
    removed = {table for _rounds, ids in imports for table in ids}
    seated = defaultdict(list)
    results = Result.objects.filter(table__season=season).order_by("id")
    for table, player, order, *details in results.values_list(
        "table", "player", ORDER, *Details._fields
    ):
        if order:
            seated[table].append((player, order, Details(*details)))
    versions = []
    for row in season.tables.order_by("id").values_list(named=True):
        if row.id in removed and row.status == Table.Status.VOID:
            continue  # If the file has it again, it is added again.
        places = scoring.finishes([order for _player, order, _details in seated[row.id]])
        seats = {
            player: Finish(place, order == DNF, details)
            for place, (player, order, details) in zip(places, seated[row.id], strict=True)
        }
        occasion = Occasion(row.multiplier, row.game, row.venue)
        old = Version(
            row.import_key, row.played_at, row.label, round_of.get(row.id, ""), occasion, seats
        )
        old.id, old.source = row.id, row.source_id
        old.may_change = row.status == Table.Status.FINISHED and not (
            row.is_final or row.from_bracket
        )
        versions.append(old)
    return versions
