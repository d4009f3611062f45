import json
import random
from contextlib import suppress

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from hypothesis import given
from hypothesis import strategies as st

from brackets.actions import results as bracket_results
from brackets.actions.results import set_withdrawn
from brackets.challonge.reading import read_tournament
from brackets.challonge.writing import write_tournament
from brackets.engine.structure import Format, Side, build
from brackets.models import Bracket
from league.errors import Refused
from tests import needs
from tests.brackets.test_counting import step_on
from tests.brackets.test_play import new, with_results
from tests.brackets.test_stages import POOLS, SWISS, by_seed
from tests.brackets.test_stages import new as new_staged
from tests.factories import BracketFactory, SeasonFactory
from tests.helpers import changes_nothing, command, read_name_and_tournament, totals, win, words

SIZES = [14, 18, 25, 33, 51, 63, 65, 69, 71, 73, 77, 86, 95, 99, 106, 109, 114]
SEEDED = ["api_020_forfeits", "api_024_reset", "single_009", *(f"double_{n:03}" for n in SIZES)]


def parts(text):
    theirs = json.loads(text)["tournament"]
    people = [wrapped["participant"] for wrapped in theirs["participants"]]
    return theirs, people, [wrapped["match"] for wrapped in theirs["matches"]]


@pytest.mark.parametrize("name", SEEDED)
def test_the_entrant_count_alone_gives_challonges_bracket(name):
    settings, people, matches = parts(needs.shared(f"challonge/{name}.json").read_bytes())
    seeds, letters = (
        {p["id"]: p["seed"] for p in people},
        {m["id"]: m["identifier"] for m in matches},
    )
    single = settings["tournament_type"] == "single elimination"
    ours = {match.letter: match for match in build(len(people), Format(single))}
    for theirs in matches:
        match = ours.pop(theirs["identifier"])
        their_slots = [
            (letters[source], theirs[f"player{n}_is_prereq_match_loser"])
            if (source := theirs[f"player{n}_prereq_match_id"])
            else seeds[theirs[f"player{n}_id"]]
            for n in (1, 2)
        ]
        slots = [
            (slot.source.letter, slot.loser) if slot.source else slot.seed for slot in match.slots
        ]
        assert (match.round, match.number) == (theirs["round"], theirs["suggested_play_order"])
        assert slots == (sorted(their_slots) if match.side is Side.RESET else their_slots)
    assert all(match.side is Side.RESET for match in ours.values())


@pytest.mark.django_db
@pytest.mark.parametrize("name", [*SEEDED, "sequential_017"])
def test_an_import_ends_with_challonges_ranks(name):
    path = needs.shared(f"challonge/{name}.json")
    command("import_challonge", path, "--slug", "theirs")
    exported, ours, _ = parts(command("export_bracket", "theirs"))
    theirs = {(p["seed"], p["final_rank"]) for p in parts(path.read_bytes())[1] if p["final_rank"]}
    assert theirs
    assert theirs <= {(p["seed"], p["final_rank"]) for p in ours}
    assert exported["state"] == "complete"


@pytest.mark.django_db
@pytest.mark.parametrize("options", [{}, {"reset": False}, {"single": True, "third_place": True}])
def test_an_unfinished_bracket_survives_export_and_import(saved, options):
    bracket = BracketFactory(entrants=7, **options)
    win(bracket, 1, "P5", "-1-0")
    set_withdrawn(bracket, bracket.entrants.get(seed=7).pk, True, by="A test")
    command("import_challonge", saved(command("export_bracket", bracket.slug)), "--slug", "copy")
    copy = Bracket.objects.get(slug="copy")
    assert copy.format == bracket.format
    assert list(map(str, copy.tournament().matches)) == list(map(str, bracket.tournament().matches))


def finished_file():
    return json.loads(write_tournament("Cup", with_results(new(5), min)))


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("match", "change", "cause"),
    [
        (None, {"tournament_type": "swiss"}, "This is a swiss tournament"),
        (None, {"tournament_type": "round robin"}, "which a round robin cannot have"),
        (None, {"group_stages_enabled": True}, "group stages"),
        (None, {"participants": None}, "without its participants"),
        (3, {"player1_prereq_match_id": 3}, "match G is fed by other matches"),
        (0, {"winner_id": 1}, "not one of its two players"),
        (0, {"winner_id": 5}, "do not follow from the results before"),
        (0, {"scores_csv": "lots"}, "not a score"),
    ],
)
def test_a_file_that_we_cannot_run_is_refused(saved, match, change, cause):
    file = finished_file()
    theirs = file["tournament"]
    (theirs if match is None else theirs["matches"][match]["match"]).update(change)
    with changes_nothing(), pytest.raises(CommandError, match=cause):
        command("import_challonge", saved(json.dumps(file)), "--slug", "x")


@pytest.mark.parametrize("content", [b"", b"[" * 100_000, b"\xff\x00\x81", b'{"tournament": 1}'])
def test_a_broken_file_is_refused(content):
    with pytest.raises(Refused, match=r"not a Challonge tournament|not JSON"):
        read_name_and_tournament(content)


@given(st.data(), st.none() | st.booleans() | st.integers(-1, 9) | st.text(max_size=3))
def test_any_wrong_value_gives_a_bracket_or_a_refusal(data, value):
    file = finished_file()
    records = file["tournament"]["matches"] + file["tournament"]["participants"]
    [record] = data.draw(st.sampled_from(records)).values()
    record[data.draw(st.sampled_from(sorted(record)))] = value
    try:
        _, tournament = read_name_and_tournament(json.dumps(file).encode())
    except Refused:
        return
    assert len(tournament.lineup) == 5


def test_an_upload(organizer, saved):
    with saved(json.dumps(finished_file())).open("rb") as file:
        assert (
            organizer.post("/organize/challonge/", {"file": file}).url == "/organize/brackets/cup/"
        )
    assert Bracket.objects.get().tournament().champion.name == "P1"


@pytest.mark.django_db
def test_a_score_of_minus_one_is_a_disqualification(client):
    command("import_challonge", needs.shared("challonge/double_033.json"), "--slug", "cup")
    barred = [pairing for pairing in Bracket.objects.get().tournament().matches if pairing.forfeit]
    assert sorted(pairing.score for pairing in barred) == ["-1-0", "0--1"]
    assert all(pairing.summary.endswith("by disqualification") for pairing in barred)
    drawing = client.get("/brackets/cup/bracket.svg").text
    assert (drawing.count(">DQ<"), drawing.count(">-1<")) == (2, 0)


def round_robin_file(**settings):
    """Made up. Bram beats Ada, Cleo ties with both, and the file is not in the order of play."""
    results = [(3, 12, 13, None, "1-1"), (1, 13, 11, None, "0-0"), (2, 12, 11, 12, "2-1")]
    matches = [
        {"id": order, "identifier": "ABC"[order - 1], "round": order, "state": "complete"}
        | {"suggested_play_order": order, "winner_id": winner, "scores_csv": score}
        | {"player1_id": first, "player2_id": second}
        for order, first, second, winner, score in results
    ]
    people = [
        {"id": 10 + seed, "seed": seed, "name": name, "final_rank": rank}
        for seed, name, rank in [(1, "Ada", 3), (2, "Bram", 1), (3, "Cleo", 2)]
    ]
    theirs = {
        "tournament_type": "round robin",
        "participants": [{"participant": person} for person in people],
        "matches": [{"match": match} for match in matches],
    }
    return {"tournament": theirs | settings}


@pytest.mark.django_db
def test_a_round_robin_keeps_its_ties_points_and_order(saved):
    file = round_robin_file(rr_pts_for_match_win="2.0", rr_pts_for_match_tie="0.5")
    command("import_challonge", saved(json.dumps(file)), "--slug", "pool")
    tournament = Bracket.objects.get().tournament()
    assert [pairing.summary for pairing in tournament.matches] == [
        "Cleo drew with Ada 0-0",
        "Bram beat Ada 2-1",
        "Bram drew with Cleo 1-1",
    ]
    lines = [(line.entrant.name, line.points) for line in tournament.pools[0].lines]
    assert lines == [("Bram", 2.5), ("Cleo", 1), ("Ada", 0.5)]


@pytest.mark.django_db
def test_a_round_robin_ranked_by_points_scored_pays_its_own_winner(organizer):
    season = SeasonFactory(system="own", place_points="10,6,4,2")
    path = needs.shared("sheets/second/challonge_ranked_by_points.json")
    command("import_challonge", path, "--slug", "pool", "--counts-in", season.slug)
    assert totals(season) == {"Bob": "10.00", "Ann": "6.00", "Cy": "4.00", "Di": "2.00"}
    assert not Bracket.objects.get().is_public
    assert "ranked by points in all games" in words(organizer.get("/brackets/pool/"))
    again = read_tournament(command("export_bracket", "pool").encode())
    assert again.tournament.champion.name == "Bob"


@pytest.mark.parametrize(
    ("settings", "table"),
    [
        ({"ranked_by": "match wins", "rr_pts_for_match_tie": "1"}, "Bram 1.5 Cleo 1 Ada 0.5"),
        ({"ranked_by": "game wins"}, "Bram 3 Cleo 2 Ada 2"),
        ({"ranked_by": "Points Scored"}, "Ada 36 Cleo 33 Bram 26"),
        ({"ranked_by": "points difference"}, "Cleo 9 Bram -2 Ada -7"),
        ({"rr_pts_for_match_tie": 0, "tie_breaks": ["points scored"]}, "Bram 1 Ada 0 Cleo 0"),
    ],
)
def test_a_round_robin_is_ranked_as_its_file_says(settings, table):
    theirs, people, matches = parts(json.dumps(round_robin_file(**settings)))
    for person in people:
        del person["final_rank"]
    for match, score in zip(matches, ["6-4,0-6", "20-5,3-13", "7-6,0-6,13-6"], strict=True):
        match["scores_csv"] = score
    lines = read_tournament(json.dumps(theirs).encode()).tournament.pools[0].lines
    assert " ".join(f"{line.entrant.name} {float(line.points):g}" for line in lines) == table


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"ranked_by": "game win percentage"}, "ranked by “game win percentage”"),
        ({"ranked_by": "custom", "rr_pts_for_game_win": "0.5"}, "points for each game"),
        ({"rr_pts_for_match_tie": 0, "tie_breaks": ["points scored"]}, "final rank for Ada"),
        ({"tie_breaks": ["median buchholz"], "participants": []}, "“median buchholz”"),
    ],
)
def test_a_round_robin_that_we_cannot_rank_so_is_refused(settings, cause):
    with pytest.raises(Refused, match=cause):
        read_tournament(json.dumps(round_robin_file(**settings)).encode())


def test_a_tiebreak_that_we_lack_is_no_obstacle_if_the_final_ranks_agree():
    file = round_robin_file(tie_breaks=["median buchholz"])
    for wrapped, rank in zip(file["tournament"]["participants"], [3.0, "1", None], strict=True):
        wrapped["participant"]["final_rank"] = rank
    assert read_tournament(json.dumps(file).encode()).tournament.champion.name == "Bram"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"player2_id": 11}, "meets more than once"),
        ({"player2_id": 99}, "not between two"),
        ({"round": -1}, "round -1"),
        ({"winner_id": 11}, "not one of its two players"),
        ({"forfeited": True}, "has no winner"),
        ({"group_id": 7}, "group stages"),
    ],
)
def test_a_round_robin_that_we_cannot_run_is_refused(change, cause):
    file = round_robin_file()
    file["tournament"]["matches"][0]["match"].update(change)
    with pytest.raises(Refused, match=cause):
        read_name_and_tournament(json.dumps(file).encode())


@pytest.mark.django_db
def test_a_round_robin_survives_export_and_import(saved):
    rules = {"match_points": "3,2,1", "tiebreaks": "wins,difference"}
    bracket = BracketFactory(entrants=5, opens_with="round_robin", **rules)
    bracket_results.report(bracket, 1, None, "1-1", drawn=True, by="A test")
    bracket_results.report(
        bracket, 2, bracket.tournament().match(2).players[1].id, "0-2", by="A test"
    )
    for entrant in bracket.entrants.filter(seed__in=[1, 5]):
        set_withdrawn(bracket, entrant.pk, True, by="A test")
    command("import_challonge", saved(command("export_bracket", bracket.slug)), "--slug", "copy")
    copy = Bracket.objects.get(slug="copy")
    assert (copy.opening, copy.began_at) == (bracket.opening, bracket.began_at)
    assert list(map(str, copy.tournament().matches)) == list(map(str, bracket.tournament().matches))


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("options", "kind", "groups"),
    [
        ({"opens_with": "round_robin"}, "round robin", {None}),
        ({"opens_with": "round_robin", "pools": 2}, "round robin", {1, 2}),
        ({"opens_with": "round_robin", "pools": 2, "advance": 2}, "double elimination", {1, 2}),
        ({"opens_with": "swiss", "swiss_rounds": 3}, "swiss", {None}),
    ],
)
def test_an_export_names_its_stages(options, kind, groups):
    theirs, people, matches = parts(command("export_bracket", BracketFactory(**options).slug))
    assert theirs["tournament_type"] == kind
    assert theirs["group_stages_enabled"] == (groups != {None})
    assert {m.get("group_id") for m in matches} == {p.get("group_id") for p in people} == groups


STAGES = [
    {"opens_with": "round_robin", "pools": 2},
    {"opens_with": "round_robin", "advance": 4, "single": True, "third_place": True},
    {"opens_with": "round_robin", "pools": 3, "advance": 2, "tiebreaks": "scored,games"},
    {"opens_with": "swiss", "swiss_rounds": 3, "match_points": "1,0.5,0"},
    {"opens_with": "swiss", "swiss_rounds": 2, "advance": 3, "reset": False},
]


def as_shown(tournament):
    ranks = {
        (e.name, e.seed, e.elimination_seed, e.withdrawn): tournament.ranks.get(e)
        for e in tournament.lineup
    }
    points = [(line.entrant.name, line.points) for pool in tournament.pools for line in pool.lines]
    return (
        tournament.opening,
        ranks,
        points,
        [(str(p), p.match.round_title) for p in tournament.matches],
    )


@pytest.mark.django_db
@pytest.mark.parametrize("stage", STAGES)
def test_our_own_export_of_a_staged_bracket_is_read_at_every_step(organizer, stage):
    bracket, dice = BracketFactory(slug="cup", entrants=7, **stage), random.Random(1)
    while not (tournament := bracket.tournament()).is_over:
        assert as_shown(
            read_name_and_tournament(write_tournament("Cup", tournament).encode())[1]
        ) == as_shown(tournament)
        step_on(bracket, dice)
        if len(tournament.reports) == 4:
            set_withdrawn(bracket, tournament.lineup[1].id, True, by="A test")
    file = SimpleUploadedFile("cup.json", organizer.get("/brackets/cup/bracket.json").content)
    organizer.post("/organize/challonge/", {"file": file})
    assert as_shown(Bracket.objects.exclude(slug="cup").get().tournament()) == as_shown(tournament)


@given(st.data(), st.none() | st.booleans() | st.integers(-1, 9) | st.text(max_size=3))
def test_any_wrong_value_in_a_staged_file_gives_a_bracket_or_a_refusal(data, value):
    kind, rules = data.draw(st.sampled_from([(POOLS, {"pools": 2}), (SWISS, {"rounds": 1})]))
    tournament = by_seed(by_seed(new_staged(5, kind, advance=2, **rules)).with_elimination([1, 2]))
    theirs, people, matches = parts(write_tournament("Cup", tournament))
    stage = theirs["opening_stage"]
    record = data.draw(st.sampled_from([stage, stage, *stage["byes"], *people, *matches]))
    record[data.draw(st.sampled_from(sorted(record)))] = value
    with suppress(Refused):
        _, read = read_name_and_tournament(json.dumps(theirs).encode())
        assert len(parts(write_tournament("Cup", read))[1]) == 5
