"""Pools and Swiss rounds, in the engine."""

import json
from collections import Counter
from decimal import Decimal
from itertools import combinations, groupby, permutations, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brackets.engine import swiss
from brackets.engine.opening import Kind, MatchPoints, Opening, Tiebreak, round_robin
from brackets.engine.play import Entrant
from brackets.engine.stages import new_staged_tournament
from brackets.engine.structure import Format, build
from league.errors import Refused
from league.rules.cut_tables import to_and_fro
from tests import needs
from tests.brackets.test_play import with_result

POOLS, SWISS = Kind.ROUND_ROBIN, Kind.SWISS
dice = st.randoms(use_true_random=True)


def new(entrants, kind, **rules):
    names = [f"P{n}" for n in range(1, entrants + 1)] if isinstance(entrants, int) else entrants
    lineup = [Entrant(seed, name, seed) for seed, name in enumerate(names, 1)]
    return new_staged_tournament(lineup, Format(), Opening(kind, **rules))


def scored(tournament, one, other, score):
    [pairing] = [p for p in tournament.open if set(p.labels) == {one, other}]
    goals = dict(zip((one, other), map(int, score.split("-")), strict=True))
    score = "-".join(str(goals[name]) for name in pairing.labels)
    if goals[one] == goals[other]:
        return tournament.with_report(pairing.number, pairing.drawn(score).report)
    return with_result(
        tournament, pairing.number, max(pairing.players, key=lambda e: goals[e.name]).id, score
    )


def played(tournament, dice):
    """Gives every match that is open now a result."""
    reports = dict(tournament.reports)
    for pairing in tournament.open:
        if pairing.can_be_drawn and dice.random() < 0.2:
            reports[pairing.number] = pairing.drawn("").report
        else:
            reports[pairing.number] = pairing.won_by(dice.choice(pairing.players).id, "").report
    return tournament._again(tournament.lineup, reports)


def anyone_level(tournament):
    return [line.entrant.id for cut in tournament.cuts for line in cut.level[: cut.places_left]]


def table(tournament):
    return [(line.rank, line.entrant.name, line.points) for line in tournament.pools[0].lines]


def test_seeds_are_dealt_to_and_fro():
    assert to_and_fro(range(1, 13), 3)[0] == [1, 6, 7, 12]


@given(st.integers(1, 4), st.integers(2, 9), st.integers(0, 3))
def test_each_pair_in_a_pool_meets_once_and_nobody_twice_in_a_round(pools, size, extra):
    seeded = range(1, pools * size + extra + 1)
    fixtures = round_robin(seeded, pools)
    for pool, members in enumerate(to_and_fro(seeded, pools)):
        own = [fixture for fixture in fixtures if fixture.pool == pool]
        assert sorted((f.first, f.second) for f in own) == list(combinations(members, 2))
        assert own[-1].round == len(members) - 1 + len(members) % 2
    turns = Counter((f.round, entrant) for f in fixtures for entrant in (f.first, f.second))
    assert set(turns.values()) == {1}


def test_the_world_cup_groups_end_in_their_official_order():
    groups = json.loads(needs.shared("published/world_cup_1994.json").read_bytes())
    tiebreaks = Tiebreak.DIFFERENCE, Tiebreak.SCORED, Tiebreak.HEAD_TO_HEAD
    assert len(groups) == 6
    for group in groups.values():
        teams = sorted(team for _, team, _ in group["standings"])
        tournament = new(teams, POOLS, chosen_tiebreaks=tiebreaks)
        for match in group["matches"]:
            tournament = scored(tournament, *match)
        assert table(tournament) == list(map(tuple, group["standings"]))


def test_the_tiebreak_that_decided_is_named_and_those_still_level_share_the_rank():
    tournament = new(list("ABC"), POOLS, advance=2)
    for match in [("A", "B", "3-0"), ("B", "C", "1-0"), ("C", "A", "1-0")]:
        tournament = scored(tournament, *match)
    assert table(tournament) == [(1, "A", 3), (2, "C", 3), (3, "B", 3)]
    assert tournament.pools[0].lines[0].decided_by == (Tiebreak.DIFFERENCE, 2)

    tournament = scored(
        with_result(tournament, tournament.matches[-1].number, None), "A", "B", "1-0"
    )
    assert [rank for rank, _, _ in table(tournament)] == [1, 1, 1]
    with pytest.raises(Refused, match="A, B and C are level after every tiebreak"):
        tournament.with_elimination()
    assert tournament.with_elimination([2, 3]).went_on == [2, 3]


def test_sets_count_as_the_score_and_a_forfeit_has_none():
    tournament = new(3, POOLS, match_points=MatchPoints(Decimal(2), Decimal(1), Decimal(0)))
    tournament = with_result(tournament, 3, 1, "11-7,9-11,11-5").with_withdrawal(3, True)
    lines = [(line.points, line.scored, line.conceded) for line in tournament.pools[0].lines]
    assert lines == [(4, 2, 1), (2, 1, 2), (0, 0, 0)]
    assert tournament.champion.name == "P1"


def test_swiss_begins_with_the_top_half_against_the_bottom_half():
    tournament = new(7, SWISS, rounds=3)
    assert [p.summary for p in tournament.matches] == ["P1 v P4", "P2 v P5", "P3 v P6"]
    assert table(tournament)[0] == (1, "P7", 3)


def every_pairing(ids):
    if not ids:
        yield []
    for other in ids[1:]:
        for rest in every_pairing([pk for pk in ids[1:] if pk != other]):
            yield [(ids[0], other), *rest]


@settings(max_examples=40)
@given(st.integers(4, 10), dice)
def test_swiss_pairings_equal_a_brute_force_optimum(entrants, dice):
    tournament = played(new(entrants, SWISS, rounds=entrants - 1), dice)
    while tournament.has_rounds_to_pair:
        lines = tournament.pools[0].lines
        points = {line.entrant.id: line.points for line in lines}
        met = {frozenset((f.first, f.second)) for f in tournament.fixtures}

        def cost(pairs, points=points, met=met):
            rematches = sum(frozenset(pair) in met for pair in pairs)
            return rematches, sum((points[one] - points[other]) ** 2 for one, other in pairs)

        tournament = tournament.with_next_round()
        latest = [
            fixture for fixture in tournament.fixtures if fixture.round == tournament.last_round
        ]
        pairs = [(fixture.first, fixture.second) for fixture in latest if fixture.second]
        resting = [line.entrant.id for line in lines if not line.byes][-1:] if entrants % 2 else []
        assert [fixture.first for fixture in latest if not fixture.second] == resting
        playing = sorted(set(points) - set(resting))
        assert sorted(pk for pair in pairs for pk in pair) == playing
        assert cost(pairs) == min(map(cost, every_pairing(playing)))
        assert len(tournament.rematches) == cost(pairs)[0]
        tournament = played(tournament, dice)


@settings(max_examples=150)
@given(st.integers(5, 25), st.sampled_from([0.1, 0.5, 0.8, 0.95]), dice)
def test_pairing_the_easy_ones_first_is_as_good_as_matching_everyone(pairs, have_met, dice):
    everyone = range(2 * pairs)
    met = [{*pair} for pair in combinations(everyone, 2) if dice.random() < have_met]
    points = sorted(dice.choices([0, 1, 3, 4, 9], [1, 9, 2, 9, 1], k=2 * pairs), reverse=True)
    players = [
        swiss._Player(n, n, points[n], frozenset(o for pair in met if n in pair for o in pair))
        for n in everyone
    ]

    def cost(found):
        assert sorted(player.id for pair in found for player in pair) == list(everyone)
        rematches = sum(other.id in one.met for one, other in found)
        return rematches, sum((one.points - other.points) ** 2 for one, other in found)

    assert cost(swiss._best_pairs(players, spare=2)) == cost(swiss._matching(players)[0])


def test_an_easy_pair_is_given_up_for_leaders_who_have_all_met():
    leaders = frozenset(range(4))
    points = [9] * 4 + [8] * 4 + [0] * 2
    players = [
        swiss._Player(n, n, own, leaders if n in leaders else frozenset())
        for n, own in enumerate(points)
    ]
    pairs = sorted(swiss._best_pairs(players, spare=2))
    assert [(one.points, other.points) for one, other in pairs] == [(9, 8)] * 4 + [(0, 0)]


def test_among_equal_points_the_highest_meets_the_lowest():
    tournament = new(32, SWISS, rounds=2)
    for number in range(1, 17):
        tournament = with_result(tournament, number, number)
    first, second, *_rest = tournament.with_next_round().open
    assert (first.summary, second.summary) == ("P1 v P16", "P2 v P15")


def test_a_large_swiss_matches_only_a_few_of_its_entrants(monkeypatch):
    sizes, matching = [], swiss._matching
    monkeypatch.setattr(swiss, "_matching", lambda few: sizes.append(len(few)) or matching(few))
    tournament, dice = new(999, SWISS, rounds=7), Random(1)
    while tournament.has_rounds_to_pair:
        tournament = played(tournament, dice).with_next_round()
        assert (len(tournament.open), tournament.rematches) == (499, [])
    assert max(sizes) < 200


def test_a_correction_changes_the_standings_and_no_pairing():
    tournament = with_result(with_result(new(4, SWISS, rounds=2), 1, 1), 2, 2).with_next_round()
    corrected = with_result(tournament, 1, 3)
    assert corrected.match(3).summary == "P1 v P2"
    assert corrected.with_round_paired_again().match(3).summary == "P2 v P3"
    with pytest.raises(Refused, match="has a result"):
        with_result(corrected, 3, 1).with_round_paired_again()


def test_a_late_entrant_joins_the_next_swiss_round_and_a_withdrawn_one_does_not():
    tournament = with_result(new(4, SWISS, rounds=2), 1, 1)
    tournament = tournament.with_lineup([*tournament.lineup, Entrant(5, "P5", 5)]).with_withdrawal(
        4, True
    )
    assert {p.summary for p in tournament.with_next_round().open} == {"P1 v P2", "P3 v P5"}
    with pytest.raises(Refused, match="can withdraw"):
        tournament.with_lineup(tournament.lineup[1:])


def test_a_late_entrant_joins_a_pool_and_every_result_stays():
    tournament = scored(new(6, POOLS, pools=2), "P1", "P4", "2-1")
    grown = tournament.with_lineup([*tournament.lineup, Entrant(7, "P7", 7)])
    assert [p.summary for p in grown.matches if p.report] == ["P1 beat P4 2-1"]
    assert [entrant.seed for entrant in grown.pools[1].members] == [2, 3, 6, 7]
    assert not tournament.cleared_in(grown)


@settings(max_examples=60)
@given(st.integers(2, 7), st.integers(1, 4), dice)
def test_no_two_from_one_pool_meet_first(pools, advance, dice):
    tournament = played(
        new(4 * pools + dice.randrange(pools), POOLS, pools=pools, advance=advance), dice
    )
    tournament = tournament.with_elimination(anyone_level(tournament))
    pool_of = {entrant: pool.name for pool in tournament.pools for entrant in pool.members}
    for pairing in tournament.elimination.open:
        assert len({pool_of[player] for player in pairing.players}) == 2
    for place in range(advance):
        peers = tournament.elimination.lineup[place * pools : (place + 1) * pools]
        assert len({pool_of[entrant] for entrant in peers}) == pools


def meeting_rounds(entrants):
    """For each two seeds, the round in which they would meet if both kept winning."""
    below, rounds = {}, {}
    for match in build(entrants, Format(single=True)):
        one, other = ({s.seed} if s.seed else below[s.source] for s in match.slots)
        below[match] = one | other
        rounds |= {frozenset(pair): match.round for pair in product(one, other)}
    return rounds


@settings(max_examples=200)
@given(st.sampled_from([(2, 2), (2, 3), (2, 4), (3, 2), (3, 3), (4, 2)]), dice)
def test_after_withdrawals_the_seeds_equal_a_brute_force_optimum(shape, dice):
    """Fewest first matches within a pool, and then the latest meetings of a pool's best two."""
    pools, advance = shape
    tournament = played(new(max(3, advance) * pools, POOLS, pools=pools, advance=advance), dice)
    for entrant in dice.sample(tournament.lineup, dice.randint(0, pools + 1)):
        tournament = tournament.with_withdrawal(entrant.id, True)
    tournament = tournament.with_elimination(anyone_level(tournament))
    pool_of = {entrant: pool.name for pool in tournament.pools for entrant in pool.members}
    seeded = [pool_of[entrant] for entrant in tournament.elimination.lineup]
    rounds = meeting_rounds(len(seeded))
    firsts = [[s.seed for s in m.slots] for m in build(len(seeded)) if all(s.seed for s in m.slots)]

    def cost(order):
        seeds = [[seed for seed, own in enumerate(order, 1) if own == p] for p in set(order)]
        clashes = sum(order[one - 1] == order[other - 1] for one, other in firsts)
        best_two = [rounds[frozenset(own[:2])] for own in seeds if len(own) > 1]
        return clashes, -sum(best_two)

    placed = [(seeded[:index].count(pool), pool) for index, pool in enumerate(seeded)]
    places = [[pool for _, pool in peers] for _, peers in groupby(placed, lambda p: p[0])]
    orders = product(*map(permutations, places))
    assert cost(seeded) == min(cost([p for peers in order for p in peers]) for order in orders)


@settings(max_examples=40)
@given(st.integers(2, 11), st.integers(2, 4), dice)
def test_a_pools_best_two_can_meet_only_in_the_final(pools, advance, dice):
    tournament = played(new(4 * pools, POOLS, pools=pools, advance=advance), dice)
    tournament = tournament.with_elimination(anyone_level(tournament))
    rounds = meeting_rounds(pools * advance)
    for pool in tournament.pools:
        best_two = sorted(filter(None, (entrant.elimination_seed for entrant in pool.members)))[:2]
        assert rounds[frozenset(best_two)] == max(rounds.values())
    winners = sorted(
        (pool.lines[0] for pool in tournament.pools), key=lambda line: line.entrant.seed
    )
    winners.sort(key=lambda line: -line.points)
    assert [line.entrant for line in winners] == tournament.elimination.lineup[:pools]


def test_the_last_one_left_in_a_swiss_has_byes_until_someone_joins():
    tournament = with_result(with_result(new(5, SWISS, rounds=4), 1, 1), 2, 2)
    for entrant in (1, 2, 4, 5):
        tournament = tournament.with_withdrawal(entrant, True)
    assert (table(tournament)[0], tournament.champion.name) == ((1, "P3", 9), "P3")
    assert not tournament.can_pair_again
    assert tournament.with_withdrawal(3, True).champion.name == "P3"
    late = Entrant(6, "P6", 6)
    for joined in (
        tournament.with_withdrawal(2, False),
        tournament.with_lineup([*tournament.lineup, late]),
    ):
        assert (joined.last_round, joined.is_over) == (1, False)
        assert len(joined.with_next_round().open) == 1


def test_a_swiss_takes_entries_until_its_last_round_has_a_result():
    tournament = with_result(with_result(new(4, SWISS, rounds=2), 1, 1), 2, 2).with_next_round()
    lineup = [*tournament.lineup, Entrant(5, "P5", 5), Entrant(6, "P6", 6)]
    playing = {name for pairing in tournament.with_lineup(lineup).open for name in pairing.labels}
    assert playing == {entrant.name for entrant in lineup}
    with pytest.raises(Refused, match="too late to enter"):
        with_result(tournament, 3, 1).with_lineup(lineup)


@settings(max_examples=60)
@given(st.sampled_from([(POOLS, 1), (POOLS, 2), (SWISS, 1)]), st.sampled_from([0, 2, 3]), dice)
def test_any_mix_of_withdrawals_finishes(stage, advance, dice):
    kind, pools = stage
    tournament = new(dice.randint(6, 9), kind, pools=pools, rounds=3, advance=advance)
    for _ in range(40):
        for entrant in dice.sample(tournament.lineup, dice.choice([0, 0, 1, 5])):
            tournament = tournament.with_withdrawal(entrant.id, True)
        tournament = played(tournament, dice)
        if tournament.has_rounds_to_pair:
            tournament = tournament.with_next_round()
        elif tournament.awaits_elimination:
            tournament = tournament.with_elimination(anyone_level(tournament))
    assert tournament.is_over
    assert [p.number for p in tournament.matches] == list(range(1, len(tournament.matches) + 1))


def by_seed(tournament):
    while tournament.open:
        pairing = tournament.open[0]
        tournament = with_result(
            tournament, pairing.number, min(player.id for player in pairing.players)
        )
    return tournament


def test_final_ranks_are_the_eliminations_and_then_the_pools():
    tournament = by_seed(by_seed(new(8, POOLS, pools=2, advance=2)).with_elimination())
    assert {e.seed: rank for e, rank in tournament.ranks.items()} == {
        **{1: 1, 2: 2, 3: 3, 4: 4},
        **{5: 5, 6: 5, 7: 7, 8: 7},
    }
    [match] = [p for p in tournament.opening_matches if p.labels == ["P4", "P5"]]
    corrected = with_result(tournament, match.number, 5)
    assert corrected.went_on == tournament.went_on
    assert [entrant.name for entrant in corrected.would_have_gone_on] == ["P5"]
    assert not tournament.would_have_gone_on
