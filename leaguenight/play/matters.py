"""What a player can report: an open table, an open match, or going out of a field.

Each kind says who is in it, what a report of it means in words, and how that is accepted. What a
report `says` is plain JSON, equal for two reports that agree. It holds no name and no player's id.
"""

from abc import ABC, abstractmethod
from decimal import Decimal
from functools import cached_property
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from brackets import actions as bracket_actions
from brackets.engine.outcomes import Outcome
from brackets.engine.play import Pairing, State
from brackets.models import Bracket
from league.actions import field as field_actions
from league.actions import tables
from league.errors import Confirmation, Refused, require_confirmed
from league.history.phrases import Fact
from league.models import Entry, Player, Result, Table, bulk
from league.rules import scoring
from league.rules.field import Kind, Play
from league.web import picking
from leaguenight.play import events
from leaguenight.play.models import OpenNight

Says = Any


class Matter(ABC):
    key: str  # Names it in a form.
    columns: dict[str, Any]  # Name it in a `PlayerReport`.
    reporting: str
    title: str
    players: list[int]  # Who may report, confirm or dispute it.
    lineup: list[int]  # A report holds only while this is as it was.
    desk: str  # Where an organizer enters it.
    owner: int | None = None  # The player whom it is about, if it is only one.

    @property
    @abstractmethod
    def result(self) -> Says:
        """What a report would say of the result that is in. None until there is one."""

    @abstractmethod
    def why_closed(self) -> str:
        """Empty while it is being played."""

    @abstractmethod
    def is_of(self, night: OpenNight) -> bool: ...

    @abstractmethod
    def lines(self, says: Says) -> list[Fact]: ...

    @abstractmethod
    def accept(self, says: Says, *, by: str) -> None: ...

    def has(self, lineup: list[int]) -> bool:
        return lineup == self.lineup

    def state(self, says: Says) -> Fact:
        return self.lines(says)[0]


class AtTable(Matter):
    """A report says, for each seat in turn: its place, score, knockouts and rebuys."""

    def __init__(self, table: Table) -> None:
        self.table, self.key, self.columns = table, f"table-{table.pk}", {"table": table}
        self.reporting, self.title = table.season.reporting, table.title
        self.seats = sorted(table.seats, key=lambda seat: seat.pk)
        self.players = self.lineup = [seat.player_id for seat in self.seats]
        self.desk = reverse("edit_table", args=[table.season.slug, table.pk])

    @property
    def result(self) -> Says:
        places = {seat.player_id: seat.order for seat in self.seats if seat.order}
        if self.table.status != Table.Status.FINISHED or len(places) < len(self.seats):
            return None
        return self._said(places, {seat.player_id: seat.details for seat in self.seats})

    def why_closed(self) -> str:
        if self.table.status == Table.Status.VOID:
            return _("That table has been voided.")
        if self.table.status == Table.Status.FINISHED:
            return _("That table already has its result. Only the organizer can correct it.")
        return ""

    def is_of(self, night: OpenNight) -> bool:
        return (self.table.season_id, self.table.night) == (night.season_id, night.night)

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
        return self._said(places, details)

    def _said(self, places: tables.Places, details: tables.AllDetails) -> Says:
        finishes = scoring.finishes([places[player] for player in self.players])
        said = []
        for player, finish in zip(self.players, finishes, strict=True):
            score, knockouts, rebuys = details.get(player, scoring.NO_DETAILS)
            place = scoring.DNF if places[player] == scoring.DNF else finish
            said.append([place, scoring.plainly(score), knockouts, rebuys])
        return said

    def _read(self, says: Says) -> tuple[tables.Places, tables.AllDetails]:
        places, details = {}, {}
        for player, (place, score, knockouts, rebuys) in zip(self.players, says, strict=True):
            places[player] = place
            details[player] = scoring.Details(Decimal(score) if score else None, knockouts, rebuys)
        return places, details

    def lines(self, says: Says) -> list[Fact]:
        places, details = self._read(says)
        fields = tables.result_fields(places, details)
        in_order = sorted(self.seats, key=lambda seat: places[seat.player_id])
        return [Result(player=seat.player, **fields[seat.player_id]).in_full() for seat in in_order]

    def state(self, says: Says) -> Fact:
        return events.table_as_reported(table=self.table.mention(), seats=self.lines(says))

    def accept(self, says: Says, *, by: str) -> None:
        table, (places, details) = self.table, self._read(says)
        tables.report(
            table, table.played_at, places, table.version, by=by, details=details, confirm=True
        )


class InMatch(Matter):
    """A report says an outcome's code."""

    def __init__(self, bracket: Bracket, pairing: Pairing) -> None:
        self.bracket, self.pairing, number = bracket, pairing, pairing.number
        self.key = f"match-{bracket.pk}-{number}"
        self.columns = {"bracket": bracket, "number": number}
        self.reporting = bracket.reporting
        words = {"number": number, "round": pairing.match.round_title}
        self.title = _("Match %(number)s · %(round)s") % words
        self.lineup = [entrant.id for entrant in pairing.players if entrant]
        self.desk = reverse("match", args=[bracket.slug, number])

    @cached_property
    def players(self) -> list[int]:  # type: ignore[override]
        entrants = self.bracket.entrants.filter(pk__in=self.lineup).exclude(player=None)
        return list(entrants.values_list("player", flat=True))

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
            return _("That match already has its result. Only the organizer can correct it.")
        return "" if self.pairing.state is State.OPEN else _("That match is not ready to play.")

    def is_of(self, night: OpenNight) -> bool:
        return night.brackets().filter(pk=self.bracket.pk).exists()

    def _played(self, outcome: Outcome) -> Pairing:
        if outcome.drawn:
            return self.pairing.drawn(outcome.score)
        if outcome.winner is None:
            raise Refused(_("Choose who won."))
        return self.pairing.won_by(outcome.winner, outcome.score, False)

    def says(self, outcome: Outcome) -> Says:
        return outcome._replace(score=self._played(outcome).score).code

    def lines(self, says: Says) -> list[Fact]:
        [state] = self.bracket.match_states([self._played(Outcome.read(says))])
        return [state["summary"]]

    def state(self, says: Says) -> Fact:
        [state] = self.bracket.match_states([self._played(Outcome.read(says))])
        return events.match_as_reported(bracket=self.bracket.mention(), match=state)

    def accept(self, says: Says, *, by: str) -> None:
        winner, score, drawn = Outcome.read(says)
        bracket_actions.report(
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


class GoingOut(Matter):
    """There is only one thing to say."""

    SAYS = "out"

    def __init__(self, entry: Entry, play: Play) -> None:
        self.entry, self.field, self.owner = entry, entry.field, entry.player_id
        self.key, self.columns = f"out-{entry.pk}", {"entry": entry}
        self.reporting, self.desk = self.field.season.reporting, self.field.get_absolute_url()
        self.chair = play.chairs.get(entry.player_id)
        number = self.chair.table if self.chair else 0
        self.title = _("Table %(number)s") % {"number": number}
        self.players = list(play.tables.get(number, {}).values())
        # The tap that last let them in, so that a report ends no later re-entry.
        theirs = [step for step in play.steps if step.player == entry.player_id]
        entered = [step.number for step in theirs if step.kind not in (Kind.OUT, Kind.MOVE)]
        self.lineup = entered[-1:] or [0]

    @property
    def result(self) -> Says:
        return None if self.chair else self.SAYS

    def why_closed(self) -> str:
        if not self.field.is_running:
            return _("That field is no longer being played.")
        return "" if self.chair else _("That player is already out.")

    def is_of(self, night: OpenNight) -> bool:
        return (self.field.season_id, self.field.night) == (night.season_id, night.night)

    def lines(self, says: Says) -> list[Fact]:
        return [events.is_out(player=self.entry.player.mention())]

    def accept(self, says: Says, *, by: str) -> None:
        field_actions.put_out(self.field, self.entry.player_id, self.lineup[0], by=by)


def at_table(pk: int) -> AtTable:
    if not (table := Table.objects.with_seats().select_related("season").filter(pk=pk).first()):
        raise Refused(_("The seats have changed, and that table is gone."))
    return AtTable(table)


def in_match(bracket_id: int, number: int) -> InMatch:
    if not (bracket := Bracket.objects.filter(pk=bracket_id).first()):
        raise Refused(_("That bracket has been deleted."))
    return InMatch(bracket, bracket.open_match(number) or bracket.draw().match(number))


def going_out(entry_id: int) -> GoingOut:
    if not (entry := Entry.objects.select_related("field__season").filter(pk=entry_id).first()):
        raise Refused(_("That player is no longer in the field."))
    return GoingOut(entry, entry.field.play())


def named(key: str) -> Matter:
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
