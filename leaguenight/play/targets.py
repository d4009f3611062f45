"""What a player can report: an open table, an open match, or going out of a field.

Each kind says who is in it, what a report of it means in words, and how that is accepted. What a
report `says` is plain JSON, equal for two reports that agree. It holds no name and no player's id.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from brackets.actions import results
from brackets.engine.outcomes import Outcome
from brackets.engine.play import Pairing, State
from brackets.events import state_of_match
from brackets.models import Bracket
from brackets.shortcuts import open_match
from brackets.sides import Members, player_ids
from brackets.tonight import round_of
from league.actions import field as field_actions
from league.actions import table_checks, tables
from league.errors import Confirmation, Refused, require_confirmed
from league.history import phrases
from league.history.phrases import Fact
from league.models import Entry, Player, Season, Table, bulk
from league.models.rows import FieldRow, TableRow, Words, field_row, row_of
from league.models.table_words import seat_in_full, seat_state, title_of
from league.rules import scoring
from league.rules.field import Kind
from league.web import picking
from leaguenight.play import events
from leaguenight.play.models import PhoneAccess

Says = Any


@dataclass
class ReportTarget(ABC):
    """Its fields are all that a page shows of it, so that two readings can be compared."""

    key: str  # Names it in a form.
    columns: dict[str, int]  # Name it in a `PlayerReport`.
    title: Fact | Words
    reporting: str
    players: list[int]  # Who may report, confirm or dispute it.
    names: list[str]  # Those that a report of it shows.
    lineup: list[int]  # A report holds only while this is as it was.
    seasons: set[int]  # The ids of those that it is played in.
    entry_url: str = ""  # Where an organizer enters it.
    night: date | None = None  # A match belongs to no one night.
    owner: int | None = None  # The player whom it is about, if it is only one.

    @property
    @abstractmethod
    def result(self) -> Says:
        """What a report would say of the result that is in. None until there is one."""

    @abstractmethod
    def why_closed(self) -> str:
        """Empty while it is being played. It is not translated yet."""

    @abstractmethod
    def lines(self, says: Says) -> list[Fact]: ...

    @abstractmethod
    def accept(self, says: Says, *, by: str) -> None: ...

    def doubts(self, says: Says) -> list[str]:
        """What is probably a slip in a report, for whoever is asked to agree with it."""
        return []

    def partners(self, says: Says) -> set[frozenset[int]]:
        """The players of each side that has more than one."""
        return set()

    def has(self, lineup: list[int]) -> bool:
        return lineup == self.lineup

    def state(self, says: Says) -> Fact:
        return self.lines(says)[0]

    def belongs_to(self, host: Season | Bracket) -> bool:
        if isinstance(host, Season):
            return host.pk in self.seasons
        return host.pk == self.columns.get("bracket_id")

    def is_of(self, access: PhoneAccess) -> bool:
        return self.belongs_to(access.host) and self.night in (None, access.night)


class AtTable(ReportTarget):
    """A report says, for each seat in turn: its place, score, knockouts, rebuys and any side."""

    def __init__(self, row: TableRow, season: Season) -> None:
        self.row, self.season = row, season
        self.seats = sorted(row.seats, key=lambda seat: seat.pk)
        self.people = {seat.player.pk: seat.player for seat in self.seats}
        super().__init__(
            key=f"table-{row.pk}",
            columns={"table_id": row.pk},
            title=row.name,
            reporting=season.reporting,
            players=list(self.people),
            names=[person.name for person in self.people.values()],
            lineup=list(self.people),
            seasons={season.pk},
            entry_url=reverse("edit_table", args=[season.slug, row.pk]),
            night=row.night,
        )

    @cached_property
    def table(self) -> Table:
        table: Table = self.season.seated_tables().get(pk=self.row.pk)
        return table

    @property
    def result(self) -> Says:
        places = {seat.player.pk: seat.order for seat in self.seats if seat.order}
        if not self.row.is_finished or len(places) < len(self.seats):
            return None
        details = {s.player.pk: s.details for s in self.seats}
        return self._said(places, details)

    def why_closed(self) -> str:
        if self.row.is_finished:
            return gettext_noop(
                "That table already has its result. Only the organizer can correct it."
            )
        return "" if self.row.is_open else gettext_noop("That table has been voided.")

    def has(self, lineup: list[int]) -> bool:
        if lineup == self.lineup:
            return True
        aliases = Player.objects.filter(pk__in=lineup[: bulk.MOST_BY_ID])
        merged = dict(aliases.values_list("id", "merged_into"))
        return [merged.get(player) or player for player in lineup] == self.lineup

    def says(
        self, places: tables.Places, details: tables.AllDetails, confirm: Confirmation
    ) -> Says:
        if set(places) != set(self.players):
            raise Refused(_("The seats at that table have changed."))
        table = self.table
        checked = tables.check_report(table, table.played_at, places, table.version, False, details)
        require_confirmed(checked.questions, confirm)
        return self._said(places, checked.details)

    def _said(self, places: tables.Places, details: tables.AllDetails) -> Says:
        finishes = scoring.side_finishes(places, details)
        said: list[list[object]] = []
        numbers: dict[int, int] = {}  # In the order of the seats, so that like reports are equal.
        for player in self.players:
            score, knockouts, rebuys, side = details[player]
            place = scoring.DNF if places[player] == scoring.DNF else finishes[player]
            said.append([place, scoring.plainly(score), knockouts, rebuys])
            if side:
                said[-1].append(numbers.setdefault(side, len(numbers) + 1))
        return said

    def _read(self, says: Says) -> tuple[tables.Places, tables.AllDetails]:
        places, details = {}, {}
        for player, (place, score, *others) in zip(self.players, says, strict=True):
            places[player] = place
            details[player] = scoring.Details(Decimal(score) if score else None, *others)
        return places, details

    def partners(self, says: Says) -> set[frozenset[int]]:
        return table_checks.partnerships(self._read(says)[1])

    def lines(self, says: Says) -> list[Fact]:
        places, details = self._read(says)
        lines = []
        for side in sorted(table_checks.sides_of(details), key=lambda side: places[side[0]]):
            people = [self.people[player].mention() for player in side]
            seats = [(who, details[who["id"]]) for who in people]
            if len(side) > 1 and len({own for _who, own in seats}) == 1:
                seats = [(phrases.partners(players=people), seats[0][1]._replace(side=None))]
            lines += [seat_in_full(**seat_state(who, places[side[0]], own)) for who, own in seats]
        return lines

    def doubts(self, says: Says) -> list[str]:
        slips = table_checks.in_scores(self.season, *self._read(says), [], self.people)
        return list(map(str, slips))

    def state(self, says: Says) -> Fact:
        return events.table_as_reported(table=self.table.mention(), seats=self.lines(says))

    def accept(self, says: Says, *, by: str) -> None:
        table, (places, details) = self.table, self._read(says)
        tables.report(
            table, table.played_at, places, table.version, by=by, details=details, confirm=True
        )


class InMatch(ReportTarget):
    """A report says an outcome's code."""

    def __init__(self, bracket: Bracket, pairing: Pairing, members: Members) -> None:
        """`members` has at least these two entrants."""
        self.bracket, self.pairing, self.members = bracket, pairing, members
        entrants = list(filter(None, pairing.players))
        self.sides = [player_ids(members[entrant.id]) for entrant in entrants]
        words = {"number": pairing.number, "round": round_of(pairing.match)}
        super().__init__(
            key=f"match-{bracket.pk}-{pairing.number}",
            columns={"bracket_id": bracket.pk, "number": pairing.number},
            title=Words(gettext_noop("Match %(number)s · %(round)s"), words),
            reporting=bracket.reporting,
            players=[player for side in self.sides for player in side],
            names=[entrant.name for entrant in entrants],
            lineup=[entrant.id for entrant in entrants],
            seasons=bracket.season_ids,
            entry_url=reverse("match", args=[bracket.slug, pairing.number]),
        )

    @property
    def result(self) -> Says:
        pairing = self.pairing
        if not pairing.report or pairing.forfeit:
            return None
        return Outcome(
            pairing.winner.id if pairing.winner else None, pairing.score, pairing.is_drawn
        ).code

    def why_closed(self) -> str:
        if self.pairing.is_done:
            return gettext_noop(
                "That match already has its result. Only the organizer can correct it."
            )
        is_open = self.pairing.state is State.OPEN
        return "" if is_open else gettext_noop("That match is not ready to play.")

    def _played(self, outcome: Outcome) -> Pairing:
        if outcome.drawn:
            return self.pairing.drawn(outcome.score)
        if outcome.winner is None:
            raise Refused(_("Choose who won."))
        return self.pairing.won_by(outcome.winner, outcome.score, False)

    def says(self, outcome: Outcome) -> Says:
        return outcome._replace(score=self._played(outcome).score).code

    def partners(self, says: Says) -> set[frozenset[int]]:
        return set(map(frozenset, self.sides)) if self.bracket.side_size > 1 else set()

    def _state(self, says: Says) -> Fact:
        return state_of_match(self._played(Outcome.read(says)), self.members)

    def lines(self, says: Says) -> list[Fact]:
        return [self._state(says)["summary"]]

    def state(self, says: Says) -> Fact:
        return events.match_as_reported(bracket=self.bracket.mention(), match=self._state(says))

    def accept(self, says: Says, *, by: str) -> None:
        winner, score, drawn = Outcome.read(says)
        results.report(
            self.bracket,
            self.pairing.number,
            winner,
            score,
            drawn=drawn,
            forfeit=False,
            as_typed=True,  # The phone's form asked about a score that favours the loser.
            version=self.pairing.version,
            by=by,
        )


class GoingOut(ReportTarget):
    """There is only one thing to say."""

    SAYS = "out"

    def __init__(self, entry: Entry, row: FieldRow) -> None:
        self.field, self.person = row.field, row.people[entry.player_id]
        self.chair = row.play.chairs.get(entry.player_id)
        number = self.chair.table if self.chair else 0
        theirs = [step for step in row.play.steps if step.player == entry.player_id]
        entered = [step.number for step in theirs if step.kind not in (Kind.OUT, Kind.MOVE)]
        super().__init__(
            key=f"out-{entry.pk}",
            columns={"entry_id": entry.pk},
            title=title_of(str(number)),
            reporting=self.field.season.reporting,
            players=list(row.play.tables.get(number, {}).values()),
            names=[self.person.name],
            # The tap that last let them in, so that a report ends no later re-entry.
            lineup=entered[-1:] or [0],
            seasons={self.field.season_id},
            night=self.field.night,
            owner=entry.player_id,
        )

    @property
    def result(self) -> Says:
        return None if self.chair else self.SAYS

    def why_closed(self) -> str:
        if not self.field.is_running:
            return gettext_noop("That field is no longer being played.")
        return "" if self.chair else gettext_noop("That player is already out.")

    def lines(self, says: Says) -> list[Fact]:
        return [events.is_out(player=self.person.mention())]

    def accept(self, says: Says, *, by: str) -> None:
        field_actions.put_out(self.field, self.person.pk, self.lineup[0], by=by)


def at_table(pk: int) -> AtTable:
    if not (table := Table.objects.with_seats().select_related("season").filter(pk=pk).first()):
        raise Refused(_("The seats have changed, and that table is gone."))
    target = AtTable(row_of(table), table.season)
    target.table = table
    return target


def in_match(bracket_id: int, number: int) -> InMatch:
    if not (bracket := Bracket.objects.filter(pk=bracket_id).first()):
        raise Refused(_("That bracket has been deleted."))
    pairing = open_match(bracket, number) or bracket.tournament().match(number)
    return InMatch(bracket, pairing, bracket.members([one.id for one in pairing.players if one]))


def going_out(entry_id: int) -> GoingOut:
    if not (entry := Entry.objects.select_related("field__season").filter(pk=entry_id).first()):
        raise Refused(_("That player is no longer in the field."))
    return GoingOut(entry, field_row(entry.field))


def named(key: str) -> ReportTarget:
    """As it is now."""
    kind, *numbers = key.split("-", 2)
    match kind, picking.ids(numbers):
        case "table", [table]:
            return at_table(table)
        case "match", [bracket, number]:
            return in_match(bracket, number)
        case "out", [entry]:
            return going_out(entry)
    raise Refused(_("That tap could not be read. Try again."))
