"""A bracket as it stands: a function of its entrants, its format and the reported results.

Nothing else is stored, so a correction needs no undoing. Play it again, and whatever no longer
fits has been cleared.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from brackets.engine import scores
from brackets.engine.opening import Opening
from brackets.engine.structure import Format, Match, Side, Slot, build
from league.errors import Refused
from league.rules import names

# Challonge's users give the loser a score of -1.
DISQUALIFICATIONS = ("0--1", "-1-0")


class Entrant(NamedTuple):
    id: int
    name: str
    seed: int
    withdrawn: bool = False
    elimination_seed: int = 0  # If they have gone on from an opening stage.

    @property
    def latest_seed(self) -> int:
        return self.elimination_seed or self.seed


class Report(NamedTuple):
    """A result, by entrant id. It holds only while these two are the match's players."""

    first: int
    second: int
    winner: int | None  # None is a draw.
    score: str = ""
    forfeit: bool = False

    @property
    def players(self) -> frozenset[int]:
        return frozenset((self.first, self.second))

    def sends_on(self, loser: bool) -> int:
        first_won = self.winner == self.first
        return self.first if first_won != loser else self.second

    def turned(self) -> "Report":
        score = scores.turned(self.score)
        return Report(self.second, self.first, self.winner, score, self.forfeit)


class State(StrEnum):
    PENDING = "pending"
    OPEN = "open"
    REPORTED = "reported"
    FORFEITED = "forfeited"  # Follows from a withdrawal, and is not stored.
    NOT_NEEDED = "not-needed"


def _in_any_order(name: str) -> list[str]:
    return sorted(part.strip() for part in names.key(name).split("&"))


@dataclass(slots=True)
class Pairing:
    """A match, with its players as far as they are known."""

    match: Match
    players: tuple[Entrant | None, Entrant | None]
    state: State = State.PENDING
    winner: Entrant | None = None
    loser: Entrant | None = None
    report: Report | None = None

    @classmethod
    def reported(cls, match: Match, players: tuple[Entrant, Entrant], report: Report) -> "Pairing":
        """`report` is between these two, in either order."""
        first, second = players
        if report.first != first.id:
            report = report.turned()
        if report.winner is None:
            return cls(match, players, State.REPORTED, report=report)
        winner, loser = (first, second) if report.winner == first.id else (second, first)
        return cls(match, players, State.REPORTED, winner, loser, report)

    @property
    def is_done(self) -> bool:
        return self.state in (State.REPORTED, State.FORFEITED)

    @property
    def is_drawn(self) -> bool:
        return self.state is State.REPORTED and not self.winner

    @property
    def can_be_drawn(self) -> bool:
        return self.match.side is Side.OPENING

    @property
    def number(self) -> int:
        return self.match.number

    @property
    def score(self) -> str:
        return self.report.score if self.report else ""

    @property
    def is_disqualification(self) -> bool:
        if not (self.report and self.winner):
            return False
        of_second, of_first = DISQUALIFICATIONS
        return self.report.score == (of_second if self.winner == self.players[0] else of_first)

    @property
    def forfeit(self) -> bool:
        if self.report:
            return self.report.forfeit or self.is_disqualification
        return self.state is State.FORFEITED

    @property
    def score_disagrees(self) -> bool:
        """Whether it favours the loser, or either side of a draw."""
        ahead = scores.ahead(self.score)
        return ahead is not None and self.players[ahead] != self.winner

    @property
    def labels(self) -> list[str]:
        both = zip(self.players, self.match.slots, strict=True)
        return [player.name if player else str(slot) for player, slot in both]

    @property
    def version(self) -> str:
        """What a form showed of this match. Other matches' results do not change it."""
        ids = [entrant.id if entrant else 0 for entrant in (*self.players, self.winner)]
        return ":".join(map(str, [*ids, self.score])) + ("=" if self.is_drawn else "")

    def has_players_of(self, version: str) -> bool:
        """Whether a form of that version showed these two."""
        ids = [entrant.id if entrant else 0 for entrant in self.players]
        return version.startswith("{}:{}:".format(*ids))

    @property
    def summary(self) -> str:
        if not (self.winner and self.loser):
            return self._summary_without_winner()
        score = self.score if self.winner == self.players[0] else scores.turned(self.score)
        if self.is_disqualification:
            message = _("%(winner)s beat %(loser)s by disqualification")
        elif self.forfeit:
            message = _("%(winner)s beat %(loser)s by forfeit")
        elif score:
            message = _("%(winner)s beat %(loser)s %(score)s")
        else:
            message = _("%(winner)s beat %(loser)s")
        return message % {"winner": self.winner.name, "loser": self.loser.name, "score": score}

    def _summary_without_winner(self) -> str:
        if self.is_drawn and self.score:
            message = _("%(first)s drew with %(second)s %(score)s")
        elif self.is_drawn:
            message = _("%(first)s drew with %(second)s")
        elif self.state is State.FORFEITED:
            message = _("%(first)s and %(second)s both forfeited")
        else:
            message = _("%(first)s v %(second)s")
        first, second = self.labels
        return message % {"first": first, "second": second, "score": self.score}

    def player_called(self, name: str) -> Entrant:
        """Failing the very name, a side's members may come in any order."""
        for read in (names.key, _in_any_order):
            for player in self.players:
                if player and read(player.name) == read(name):
                    return player
        first, second = self.labels
        message = _("%(name)s is not in match %(match)s, which is %(first)s v %(second)s.")
        words = {"name": names.shown(name), "match": self.number, "first": first, "second": second}
        raise Refused(message % words)

    def won_by(self, winner: int, score: str, forfeit: bool | None = None) -> "Pairing":
        """Unless `forfeit` says, a forfeit stays one until it gets another winner or a score."""
        first, second = filter(None, self.players)
        if winner not in (first.id, second.id):
            raise Refused(
                _("The winner of match %(match)s must be %(first)s or %(second)s.")
                % {"match": self.number, "first": first.name, "second": second.name}
            )
        old, score = self.report, scores.checked(score)
        if forfeit is None:
            forfeit = bool(
                old and old.forfeit and old.winner == winner and score in ("", old.score)
            )
        report = Report(first.id, second.id, winner, score, forfeit)
        return Pairing.reported(self.match, (first, second), report)

    def drawn(self, score: str) -> "Pairing":
        if not self.can_be_drawn:
            message = _("Match %(match)s is in an elimination, so it needs a winner.")
            raise Refused(message % {"match": self.number})
        first, second = filter(None, self.players)
        report = Report(first.id, second.id, None, scores.checked(score))
        return Pairing.reported(self.match, (first, second), report)

    def __str__(self) -> str:
        return _("Match %(match)s: %(summary)s") % {"match": self.number, "summary": self.summary}


Lookup = Callable[[Match, Entrant, Entrant], Report | None]


class Tournament:
    """`lineup` has the entrants by first-round position, which is mostly by seed.

    This one is all elimination. `StagedTournament` has an opening stage first.
    """

    opening: Opening | None = None

    def __init__(
        self,
        lineup: Sequence[Entrant],
        format: Format,
        reports: Mapping[int, Report],
        lookup: Lookup | None = None,
        after: int = 0,
    ) -> None:
        self.lineup, self.format, self._reports, self.after = lineup, format, reports, after
        self._lookup = lookup or (lambda match, first, second: reports.get(match.number))
        self.matches: list[Pairing] = []
        # `build` is cached by its arguments, so passing `after=0` would build a second copy.
        for match in build(len(lineup), format, after) if after else build(len(lineup), format):
            self.matches.append(self._play(match))

    @property
    def elimination(self) -> "Tournament | None":
        return self

    @property
    def takes_entries(self) -> bool:
        return True

    @property
    def on_a_bye(self) -> list[Entrant]:
        """Those who sit out the latest Swiss round."""
        return []

    def _again(self, lineup: Sequence[Entrant], reports: Mapping[int, Report]) -> "Tournament":
        return Tournament(lineup, self.format, reports, after=self.after)

    def _who(self, slot: Slot) -> Entrant | None:
        if not slot.source:
            return self.lineup[slot.seed - 1]
        earlier = self.matches[slot.source.number - self.after - 1]
        return earlier.loser if slot.loser else earlier.winner

    def _play(self, match: Match) -> Pairing:
        first, second = map(self._who, match.slots)
        players = first, second
        if not (first and second):
            return Pairing(match, players)
        if match.side is Side.RESET and first == self.matches[-1].players[0]:
            return Pairing(match, (None, None), State.NOT_NEEDED)

        report = self._lookup(match, first, second)
        if report and report.winner is not None and report.players == {first.id, second.id}:
            return Pairing.reported(match, (first, second), report)
        if first.withdrawn or second.withdrawn:
            winner, loser = sorted(
                (first, second), key=lambda e: (e.withdrawn, not self._played_on(match, e), e.seed)
            )
            return Pairing(match, players, State.FORFEITED, winner, loser)
        return Pairing(match, players, State.OPEN)

    def _played_on(self, match: Match, entrant: Entrant) -> bool:
        """Someone who went on by forfeit, played, and then left too, keeps what they played."""
        later = match.winner_to
        while later:
            report = self._reports.get(later.number)
            if report and entrant.id in report.players:
                return True
            later = later.winner_to
        return False

    @cached_property
    def reports(self) -> dict[int, Report]:
        """Those that hold."""
        return {p.match.number: p.report for p in self.matches if p.report}

    @cached_property
    def entrants(self) -> list[Entrant]:
        return sorted(self.lineup, key=lambda entrant: entrant.seed)

    @property
    def open(self) -> list[Pairing]:
        return [pairing for pairing in self.matches if pairing.state is State.OPEN]

    @cached_property
    def ranks(self) -> dict[Entrant, int]:
        """Best first. An entrant who is still in has none."""
        ranks = {}
        for pairing in self.matches:
            rank = pairing.match.loser_rank
            if pairing.match.side is Side.FINAL and self.matches[-1].state is State.NOT_NEEDED:
                rank = 2
            if rank and pairing.winner and pairing.loser:
                ranks[pairing.loser] = rank
                if rank == 2 or pairing.match.side is Side.THIRD:
                    ranks[pairing.winner] = rank - 1
        best_first = sorted(ranks, key=lambda entrant: (ranks[entrant], entrant.latest_seed))
        return {entrant: ranks[entrant] for entrant in best_first}

    @property
    def champion(self) -> Entrant | None:
        """Nobody, if several share the first place."""
        firsts = [entrant for entrant, rank in self.ranks.items() if rank == 1]
        return firsts[0] if len(firsts) == 1 else None

    @property
    def is_over(self) -> bool:
        return len(self.ranks) == len(self.lineup)

    def match(self, number: int) -> Pairing:
        index = number - self.after - 1
        if not 0 <= index < len(self.matches):
            message = _("There is no match %(match)s. They run from 1 to %(last)s.")
            raise Refused(message % {"match": number, "last": len(self.matches)})
        return self.matches[index]

    def playable(self, number: int) -> Pairing:
        pairing = self.match(number)
        if pairing.state is State.PENDING:
            first, second = pairing.labels
            message = _("Match %(match)s is not ready: it is %(first)s v %(second)s.")
            raise Refused(message % {"match": number, "first": first, "second": second})
        if pairing.state is State.NOT_NEEDED:
            message = _("Match %(match)s is not needed: the first final decided the bracket.")
            raise Refused(message % {"match": number})
        if pairing.state is State.FORFEITED:
            gone = [player.name for player in pairing.players if player and player.withdrawn]
            message = ngettext(
                "Match %(match)s was forfeited. Reinstate %(names)s to play it.",
                "Match %(match)s was forfeited. Reinstate %(names)s to play it.",
                len(gone),
            )
            raise Refused(message % {"match": number, "names": names.listed(gone)})
        return pairing

    def _without_cleared_results(self) -> "Tournament":
        """A result that has just been cleared must not decide a double forfeit."""
        if len(self.reports) == len(self._reports):
            return self
        return self._again(self.lineup, self.reports)._without_cleared_results()

    def with_report(self, number: int, report: Report | None) -> "Tournament":
        reports = dict(self.reports)
        if report:
            reports[number] = report
        else:
            reports.pop(number, None)
        return self._again(self.lineup, reports)._without_cleared_results()

    def with_withdrawal(self, entrant: int, withdrawn: bool) -> "Tournament":
        lineup = [e._replace(withdrawn=withdrawn) if e.id == entrant else e for e in self.lineup]
        return self._again(lineup, self.reports)._without_cleared_results()

    def with_lineup(self, lineup: Sequence[Entrant]) -> "Tournament":
        """A late entry renumbers the matches, so here a result follows its two players."""
        by_pair = {(p.match.side, p.report.players): p.report for p in self.matches if p.report}

        def between(match: Match, first: Entrant, second: Entrant) -> Report | None:
            return by_pair.get((match.side, frozenset((first.id, second.id))))

        same_size = len(lineup) == len(self.lineup)
        moved = Tournament(lineup, self.format, self.reports if same_size else {}, between)
        return Tournament(lineup, self.format, moved.reports)._without_cleared_results()

    def cleared_in(self, other: "Tournament") -> list[Pairing]:
        """The results here whose two players no longer have one there."""
        if other.reports.items() >= self.reports.items():
            return []
        kept = {(p.match.side, p.report.players) for p in other.matches if p.report}
        return [
            p for p in self.matches if p.report and (p.match.side, p.report.players) not in kept
        ]
