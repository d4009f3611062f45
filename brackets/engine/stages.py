"""A bracket with an opening stage, as it stands.

Who meets whom in that stage and who went on are stored facts, like the results. So a correction
changes the standings, and no pairing or seed.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, cast

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from brackets.engine import going_on, standings, swiss
from brackets.engine.opening import Fixture, Opening, round_robin
from brackets.engine.play import Entrant, Pairing, Report, State, Tournament
from brackets.engine.structure import Format, Match, Side, Slot, build, letter
from league.errors import Refused
from league.rules import names


class Pool(NamedTuple):
    """A Swiss is one pool."""

    name: str
    members: list[Entrant]  # By seed.
    matches: list[Pairing]
    lines: list[standings.Standing]  # Best first.


def opening_match(
    opening: Opening, number: int, fixture: Fixture, players: tuple[Entrant, Entrant]
) -> Match:
    message = gettext_noop("Round %(number)s")
    if opening.is_swiss:
        message = gettext_noop("Swiss round %(number)s")
    elif opening.pools > 1:
        message = gettext_noop("Pool %(pool)s, round %(number)s")
    slots, pool = (Slot(players[0].seed), Slot(players[1].seed)), letter(fixture.pool)
    return Match(Side.OPENING, fixture.round, message, slots, number, letter(number - 1), pool=pool)


class StagedTournament(Tournament):
    """`went_on` has the ids of the elimination's entrants, best seed first, once it has begun."""

    opening: Opening

    def __init__(
        self,
        lineup: Sequence[Entrant],
        format: Format,
        reports: Mapping[int, Report],
        opening: Opening,
        fixtures: Sequence[Fixture],
        went_on: Sequence[int] = (),
    ) -> None:
        seeds = {entrant: seed for seed, entrant in enumerate(went_on, 1)}
        lineup = [e._replace(elimination_seed=seeds.get(e.id, 0)) for e in lineup]
        self.lineup, self.format, self._reports, self.after = lineup, format, reports, 0
        self.opening, self.fixtures, self.went_on = opening, list(fixtures), list(went_on)
        self._by_id = {entrant.id: entrant for entrant in lineup}
        played = [fixture for fixture in fixtures if fixture.second is not None]
        self.opening_matches = [self._meet(number, f) for number, f in enumerate(played, 1)]
        self._elimination = None
        self.matches = self.opening_matches
        if went_on:
            seeded = [self._by_id[entrant] for entrant in went_on]
            possible = format._replace(third_place=format.third_place and len(seeded) >= 4)
            self._elimination = Tournament(seeded, possible, reports, after=len(played))
            self.matches = self.opening_matches + self._elimination.matches

    @property
    def elimination(self) -> Tournament | None:
        return self._elimination

    def _meet(self, number: int, fixture: Fixture) -> Pairing:
        first, second = players = self._by_id[fixture.first], self._by_id[fixture.second or 0]
        match = opening_match(self.opening, number, fixture, players)
        report = self._reports.get(number)
        if report and report.players == {first.id, second.id}:
            return Pairing.reported(match, players, report)
        if first.withdrawn and second.withdrawn:
            return Pairing(match, players, State.FORFEITED)
        if first.withdrawn or second.withdrawn:
            winner, loser = (second, first) if first.withdrawn else (first, second)
            return Pairing(match, players, State.FORFEITED, winner, loser)
        return Pairing(match, players, State.OPEN)

    def _again(
        self, lineup: Sequence[Entrant], reports: Mapping[int, Report]
    ) -> "StagedTournament":
        return StagedTournament(
            lineup, self.format, reports, self.opening, self.fixtures, self.went_on
        )

    @cached_property
    def pools(self) -> list[Pool]:
        matches = defaultdict(list)
        pool_of: dict[Entrant | None, str] = {}
        for pairing in self.opening_matches:
            matches[pairing.match.pool].append(pairing)
            pool_of |= dict.fromkeys(pairing.players, pairing.match.pool)
        members = defaultdict(list)
        for entrant in self.entrants:  # A Swiss's late entrant has no match yet.
            members[pool_of.get(entrant, letter(0))].append(entrant)
        byes = [bye.first for bye in self.byes]
        pools = []
        for name in map(letter, range(self.opening.pools)):
            lines = standings.standings(self.opening, members[name], matches[name], byes)
            pools.append(Pool(name, members[name], matches[name], lines))
        return pools

    @property
    def byes(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if fixture.second is None]

    @property
    def on_a_bye(self) -> list[Entrant]:
        latest = self.last_round
        return [self._by_id[bye.first] for bye in self.byes if bye.round == latest]

    @property
    def last_round(self) -> int:
        return max((fixture.round for fixture in self.fixtures), default=0)

    @property
    def unplayed(self) -> list[Pairing]:
        return [pairing for pairing in self.opening_matches if not pairing.is_done]

    @cached_property
    def still_in(self) -> list[Entrant]:
        return [entrant for entrant in self.lineup if not entrant.withdrawn]

    @property
    def _can_pair(self) -> bool:
        return self.opening.is_swiss and len(self.still_in) >= 2 and not self.went_on

    @property
    def has_rounds_to_pair(self) -> bool:
        return self._can_pair and self.last_round < self.opening.rounds

    def _has_result_in(self, round: int) -> bool:
        return any(p.report for p in self.opening_matches if p.match.round == round)

    @property
    def takes_entries(self) -> bool:
        is_ending = self.opening.is_swiss and self._has_result_in(self.opening.rounds)
        return not (self.went_on or is_ending)

    @property
    def opening_is_complete(self) -> bool:
        return not (self.unplayed or self.has_rounds_to_pair)

    @property
    def rematches(self) -> list[Pairing]:
        """In the last round. There are some only where no pairing could do without."""
        earlier, found = set(), []
        last_round = self.last_round
        for pairing in self.opening_matches:
            players = frozenset(pairing.players)
            if pairing.match.round == last_round and players in earlier:
                found.append(pairing)
            earlier.add(players)
        return found

    @cached_property
    def cuts(self) -> list[going_on.Cut]:
        """One for each pool, if any go on."""
        advance = self.opening.advance
        return [going_on.cut(pool.lines, advance) for pool in self.pools] if advance else []

    @property
    def awaits_elimination(self) -> bool:
        left = sum(len(cut.through) + cut.places_left for cut in self.cuts)
        return left >= 2 and not self.went_on

    @cached_property
    def ranks(self) -> dict[Entrant, int]:
        """The elimination's, and after them the rest by their rank in the opening stage."""
        if self.elimination:
            ranks = dict(self.elimination.ranks)
        elif self.opening_is_complete and not self.awaits_elimination:
            ranks = {}
        else:
            return {}
        went_on = set(self.went_on)
        lines = [line for pool in self.pools for line in pool.lines]
        rest = [line for line in lines if line.entrant.id not in went_on]
        rest.sort(key=lambda line: (line.rank, line.entrant.seed))
        stage_ranks = [line.rank for line in rest]
        for line in rest:
            ranks[line.entrant] = len(went_on) + bisect_left(stage_ranks, line.rank) + 1
        return ranks

    def _require_played(self) -> None:
        if unplayed := self.unplayed:
            message = ngettext(
                "%(count)s match has no result yet: %(first)s.",
                "%(count)s matches have no result yet. The first is %(first)s.",
                len(unplayed),
            )
            raise Refused(message % {"count": len(unplayed), "first": unplayed[0]})

    def _require_no_elimination(self) -> None:
        if self.went_on:
            raise Refused(_("The elimination has already started."))

    def _with(self, fixtures: Sequence[Fixture], went_on: Sequence[int] = ()) -> "StagedTournament":
        tournament = StagedTournament(
            self.lineup, self.format, self.reports, self.opening, fixtures, went_on
        )
        if len(tournament.reports) == len(self.reports):
            return tournament
        return tournament._again(tournament.lineup, tournament.reports)

    def _without_cleared_results(self) -> "StagedTournament":
        """Whoever is left alone in a Swiss has a bye in each round to come, until someone joins."""
        if self.went_on or not (self.opening.is_swiss and self.still_in):
            return cast(StagedTournament, super()._without_cleared_results())
        paired = max((pairing.match.round for pairing in self.opening_matches), default=0)
        fixtures = [fixture for fixture in self.fixtures if fixture.round <= paired]
        if len(self.still_in) == 1:
            to_come = range(paired + 1, self.opening.rounds + 1)
            fixtures += [Fixture(number, self.still_in[0].id, None) for number in to_come]
        return self if fixtures == self.fixtures else self._with(fixtures)

    def _require_swiss(self) -> None:
        if not self.opening.is_swiss:
            raise Refused(_("Only a Swiss is paired round by round."))
        self._require_no_elimination()

    def require_next_round(self) -> None:
        self._require_swiss()
        if self.last_round >= self.opening.rounds:
            raise Refused(_("Round %(number)s was the last.") % {"number": self.last_round})
        self._require_played()
        if not self.has_rounds_to_pair:
            raise Refused(_("Fewer than 2 entrants are left to pair."))

    def with_next_round(self) -> "StagedTournament":
        self.require_next_round()
        still_in = [line for line in self.pools[0].lines if not line.entrant.withdrawn]
        if not self.fixtures:
            return self._with(swiss.first_round([line.entrant.id for line in still_in]))
        return self._with(self.fixtures + swiss.next_round(self.last_round + 1, still_in))

    @property
    def can_pair_again(self) -> bool:
        return self._can_pair and not self._has_result_in(self.last_round)

    def with_round_paired_again(self) -> "StagedTournament":
        self._require_swiss()
        last_round = self.last_round
        if self._has_result_in(last_round):
            message = _("Round %(number)s has a result, so it cannot be paired again.")
            raise Refused(message % {"number": last_round})
        earlier = [fixture for fixture in self.fixtures if fixture.round < last_round]
        return self._with(earlier).with_next_round()

    def with_elimination(self, chosen: Collection[int] = ()) -> "StagedTournament":
        if not self.opening.advance:
            raise Refused(_("Nobody goes on from this stage: the bracket has no elimination."))
        self._require_no_elimination()
        self._require_played()
        if self.has_rounds_to_pair:
            message = _("Round %(number)s of %(rounds)s has not been paired yet.")
            raise Refused(message % {"number": self.last_round + 1, "rounds": self.opening.rounds})
        seeded = going_on.seeds(self.cuts, chosen)
        return self._with(self.fixtures, [entrant.id for entrant in seeded])

    def without_elimination(self) -> "StagedTournament":
        return self._with(self.fixtures)

    def _swiss_with(self, lineup: Sequence[Entrant]) -> "StagedTournament":
        """A late entrant waits for the next round. With none to come, the last is paired again.

        Other changes pair an unplayed round 1 again.
        """
        seeded = sorted(lineup, key=lambda entrant: entrant.seed)
        ids, old_ids = [e.id for e in seeded], [e.id for e in self.entrants]
        has_newcomers = not set(ids) <= set(old_ids)
        if has_newcomers and not self.takes_entries:
            raise Refused(_("The last round has a result, so it is too late to enter."))
        fixtures = self.fixtures
        if ids[: len(old_ids)] != old_ids and self.last_round == 1 and self.can_pair_again:
            fixtures = swiss.first_round([e.id for e in seeded if not e.withdrawn])
        paired = {pk for fixture in fixtures for pk in (fixture.first, fixture.second) if pk}
        if removed := [self._by_id[pk].name for pk in sorted(paired - set(ids))]:
            message = _("Whoever has been paired can withdraw, but not be removed: %(names)s.")
            raise Refused(message % {"names": names.listed(removed)})
        tournament = StagedTournament(
            lineup, self.format, self.reports, self.opening, fixtures
        )._without_cleared_results()
        if has_newcomers and tournament.can_pair_again and not tournament.has_rounds_to_pair:
            return tournament.with_round_paired_again()
        return tournament

    def with_lineup(self, lineup: Sequence[Entrant]) -> "StagedTournament":
        """Pools are dealt again, and a result follows its two players."""
        if self.went_on:
            raise Refused(_("The elimination has started. Undo its start to change the entrants."))
        self.opening.require_fits(len(lineup))
        if self.opening.is_swiss:
            return self._swiss_with(lineup)
        seeded = sorted(lineup, key=lambda entrant: entrant.seed)
        fixtures = round_robin([entrant.id for entrant in seeded], self.opening.pools)
        by_pair: dict[frozenset, Report] = {
            report.players: report for report in self.reports.values()
        }
        pairs = enumerate((frozenset((f.first, f.second)) for f in fixtures), 1)
        reports = {number: by_pair[pair] for number, pair in pairs if pair in by_pair}
        return StagedTournament(lineup, self.format, reports, self.opening, fixtures)

    @property
    def would_have_gone_on(self) -> list[Entrant]:
        """Those whom a correction since the elimination began has put above the cut."""
        went_on = set(self.went_on)
        missed = []
        for pool in self.pools:
            sent = [line.rank for line in pool.lines if line.entrant.id in went_on]
            stayed = [line for line in pool.lines if line.entrant.id not in went_on]
            able = [line for line in stayed if not line.entrant.withdrawn]
            missed += [line.entrant for line in able if line.rank < max(sent, default=0)]
        return missed


def new_staged_tournament(
    lineup: Sequence[Entrant], format: Format, opening: Opening
) -> StagedTournament:
    """A new bracket. `lineup` is best seed first."""
    opening.require_fits(len(lineup))
    if opening.advance:
        build(opening.going_on, format)  # Refuses a format that so few cannot play.
    ids = [entrant.id for entrant in lineup]
    fixtures = swiss.first_round(ids) if opening.is_swiss else round_robin(ids, opening.pools)
    return StagedTournament(lineup, format, {}, opening, fixtures)
