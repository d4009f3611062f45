from collections import Counter
from random import Random

import pytest

from brackets.engine import scores
from brackets.engine.play import Entrant, Report, State, Tournament
from brackets.engine.structure import Format
from league.errors import Refused

SIZES = [*range(2, 131), 255, 600, 4096]
THIRD = Format(single=True, third_place=True)


def new(size, format=Format(), gone=()):  # noqa: B008
    return Tournament([Entrant(s, f"P{s}", s, s in gone) for s in range(1, size + 1)], format, {})


def with_result(tournament, number, winner, score=""):
    """With no winner, the match's result is removed."""
    pairing = tournament.playable(number)
    return tournament.with_report(number, winner and pairing.won_by(winner, score).report)


def won(tournament, *results):
    for number, seed in results:
        tournament = with_result(tournament, number, seed)
    return tournament


def with_results(tournament, choose):
    """Plays every open match, a wave at a time."""
    while tournament.open:
        waiting = [player for pairing in tournament.open for player in pairing.players]
        assert len(set(waiting)) == len(waiting), "Somebody is in two open matches"
        ids = {p.number: [player.id for player in p.players] for p in tournament.open}
        more = {number: Report(*pair, choose(pair)) for number, pair in ids.items()}
        tournament = Tournament(tournament.lineup, tournament.format, tournament.reports | more)
    return tournament


def ranks(tournament):
    return [tournament.ranks.get(entrant) for entrant in tournament.entrants]


@pytest.mark.parametrize(
    ("winners", "expected"),
    [([1, 1], [1, 2]), ([2, 2], [2, 1]), ([1, 2, 2], [2, 1]), ([1, 2, 1], [1, 2])],
)
def test_two_entrants(winners, expected):
    assert ranks(won(new(2), *enumerate(winners, 1))) == expected


def test_three_entrants_never_see_a_bye():
    assert new(3).match(3).labels == ["Loser of 2", "Loser of 1"]
    waiting = won(new(3), (1, 2))
    assert waiting.match(3).labels == ["Loser of 2", "P3"]
    assert [pairing.number for pairing in waiting.open] == [2]


def test_there_is_a_reset_only_if_the_losers_champion_wins_the_final():
    before_final = won(new(3), (1, 2), (2, 1), (3, 2))
    decided, undecided = won(before_final, (4, 1)), won(before_final, (4, 2))
    assert (ranks(decided), decided.match(5).state) == ([1, 2, 3], State.NOT_NEEDED)
    assert (undecided.champion, undecided.match(5).state) == (None, State.OPEN)


def test_one_final_decides_where_there_is_no_reset():
    assert ranks(won(new(2, Format(reset=False)), (1, 1), (2, 2))) == [2, 1]


def test_a_withdrawal_before_play_forfeits_twice_and_is_ranked():
    tournament = won(new(4, gone=[4]), (2, 2))
    assert [tournament.match(n).summary for n in (1, 3)] == [
        f"P{s} beat P4 by forfeit" for s in (1, 3)
    ]
    assert ranks(tournament) == [None, None, None, 4]
    assert tournament.with_withdrawal(4, False).match(1).state is State.OPEN


def test_a_correction_clears_only_the_results_whose_players_change():
    before = won(new(4), (1, 1), (2, 2), (4, 1))
    after = won(before, (1, 4))
    assert [pairing.number for pairing in before.cleared_in(after)] == [4]
    assert sorted(after.reports) == [1, 2]


def test_changing_a_score_changes_nothing_else():
    before = won(new(4), (1, 1), (2, 2), (4, 1))
    assert sorted(with_result(before, 1, 1, "0-3").reports) == [1, 2, 4]


def test_a_double_withdrawal_still_finishes():
    assert ranks(won(new(4, Format(single=True), gone=[2, 3]), (1, 4))) == [3, 2, 3, 1]


def test_someone_who_played_on_before_withdrawing_keeps_those_results():
    tournament = won(new(4, Format(single=True), gone=[1]), (2, 2), (3, 4))
    assert tournament.with_withdrawal(4, True).reports == tournament.reports


def test_a_result_outlasts_a_swap_of_other_seeds():
    before = won(new(8), (1, 1))
    lineup = list(before.lineup)
    lineup[5:7] = lineup[6], lineup[5]
    assert before.with_lineup(lineup).reports == before.reports


def test_a_result_follows_its_players_when_a_late_entry_renumbers_the_matches():
    before = won(new(5), (2, 2))
    assert before.with_lineup(new(7).lineup).reports == {}
    before = with_result(new(6), 2, 6, "1-2")
    assert before.with_lineup(new(7).lineup).reports == {3: Report(3, 6, 6, "1-2")}


def test_final_ranks():
    assert ranks(with_results(new(8, THIRD), min)) == [1, 2, 3, 4, 5, 5, 5, 5]
    assert ranks(with_results(new(9), min)) == [1, 2, 3, 4, 5, 5, 7, 7, 9]


@pytest.mark.parametrize(
    ("number", "winner", "message"),
    [(1, 2, "must be P1 or P4"), (3, 1, "not ready: it is Loser of"), (8, 1, "no match 8")],
)
def test_an_impossible_result_is_refused(number, winner, message):
    with pytest.raises(Refused, match=message):
        with_result(new(4), number, winner)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("2 – 1", "2-1"),
        ("2:1", "2-1"),
        ("-1-0", "-1-0"),
        ("0--1", "0--1"),
        ("11-7 9-11", "11-7,9-11"),
    ],
)
def test_scores(typed, stored):
    assert scores.checked(typed) == stored
    assert scores.turned(scores.turned(stored)) == stored


def test_everyone_but_the_champion_loses_twice():
    dice = Random(1)
    for size in SIZES:
        tournament = with_results(new(size), dice.choice)
        losses = Counter(pairing.loser for pairing in tournament.matches if pairing.loser)
        assert len(tournament.matches) == 2 * size - 1
        assert losses.pop(tournament.champion, 0) <= 1
        assert list(losses.values()) == [2] * (size - 1)


def test_any_mix_of_withdrawals_finishes():
    dice = Random(2)
    for size in SIZES:
        format = dice.choice([Format(), Format(reset=False), THIRD if size > 3 else Format()])
        tournament = new(
            size, format, gone=set(dice.sample(range(1, size + 1), dice.randint(0, size)))
        )
        for _ in range(4):
            if tournament.open:
                pairing = dice.choice(tournament.open)
                tournament = won(tournament, (pairing.number, dice.choice(pairing.players).id))
            reported = tournament.reports
            tournament = tournament.with_withdrawal(dice.randint(1, size), True)
            assert tournament.reports == reported
        tournament = with_results(tournament, dice.choice)
        assert tournament.is_over
        assert tournament.champion


def test_a_corrected_bracket_equals_one_played_that_way_from_the_start():
    dice = Random(3)
    for size in SIZES:
        before = with_results(new(size), dice.choice)
        wrong = dice.choice([pairing for pairing in before.matches if pairing.report])
        corrected = won(before, (wrong.number, wrong.loser.id))
        known = before.reports | {wrong.number: wrong.report._replace(winner=wrong.loser.id)}
        afresh = new(size)
        while more := {
            p.number: known[p.number]
            for p in afresh.open
            if p.number in known and set(known[p.number][:2]) == {e.id for e in p.players}
        }:
            afresh = Tournament(afresh.lineup, afresh.format, afresh.reports | more)
        assert corrected.matches == afresh.matches
