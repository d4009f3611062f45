import json

import pytest
from django.core.management import CommandError
from hypothesis import given
from hypothesis import strategies as st

from brackets import actions, challonge
from brackets.engine.structure import Format, Side, build
from brackets.models import Bracket
from league.errors import Refused
from tests import needs
from tests.brackets.test_play import new, with_results
from tests.factories import BracketFactory
from tests.helpers import changes_nothing, command, win

SIZES = [14, 18, 25, 33, 51, 63, 65, 69, 71, 73, 77, 86, 95, 99, 106, 109, 114]
SEEDED = ["api_020_forfeits", "api_024_reset", "single_009", *(f"double_{n:03}" for n in SIZES)]


def parts(text):
    tournament = json.loads(text)["tournament"]
    people = [wrapped["participant"] for wrapped in tournament["participants"]]
    return tournament, people, [wrapped["match"] for wrapped in tournament["matches"]]


@pytest.mark.parametrize("name", SEEDED)
def test_the_entrant_count_alone_gives_challonges_bracket(name):
    tournament, people, matches = parts(needs.shared(f"challonge/{name}.json").read_bytes())
    seeds, letters = (
        {p["id"]: p["seed"] for p in people},
        {m["id"]: m["identifier"] for m in matches},
    )
    single = tournament["tournament_type"] == "single elimination"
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
    actions.set_withdrawn(bracket, bracket.entrants.get(seed=7).pk, True, by="A test")
    command("import_challonge", saved(command("export_bracket", bracket.slug)), "--slug", "copy")
    copy = Bracket.objects.get(slug="copy")
    assert copy.format == bracket.format
    assert list(map(str, copy.draw().matches)) == list(map(str, bracket.draw().matches))


def finished_file():
    return json.loads(challonge.write("Cup", with_results(new(5), min)))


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
    tournament = file["tournament"]
    (tournament if match is None else tournament["matches"][match]["match"]).update(change)
    with changes_nothing(), pytest.raises(CommandError, match=cause):
        command("import_challonge", saved(json.dumps(file)), "--slug", "x")


@pytest.mark.parametrize("content", [b"", b"[" * 100_000, b"\xff\x00\x81", b'{"tournament": 1}'])
def test_a_broken_file_is_refused(content):
    with pytest.raises(Refused, match=r"not a Challonge tournament|not JSON"):
        challonge.read(content)


@given(st.data(), st.none() | st.booleans() | st.integers(-1, 9) | st.text(max_size=3))
def test_any_wrong_value_gives_a_bracket_or_a_refusal(data, value):
    file = finished_file()
    records = file["tournament"]["matches"] + file["tournament"]["participants"]
    [record] = data.draw(st.sampled_from(records)).values()
    record[data.draw(st.sampled_from(sorted(record)))] = value
    try:
        _, draw = challonge.read(json.dumps(file).encode())
    except Refused:
        return
    assert len(draw.lineup) == 5


def test_an_upload(organizer, saved):
    with saved(json.dumps(finished_file())).open("rb") as file:
        assert (
            organizer.post("/organize/challonge/", {"file": file}).url == "/organize/brackets/cup/"
        )
    assert Bracket.objects.get().draw().champion.name == "P1"


@pytest.mark.django_db
def test_a_score_of_minus_one_is_a_disqualification(client):
    command("import_challonge", needs.shared("challonge/double_033.json"), "--slug", "cup")
    barred = [pairing for pairing in Bracket.objects.get().draw().matches if pairing.forfeit]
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
    tournament = {
        "tournament_type": "round robin",
        "participants": [{"participant": person} for person in people],
        "matches": [{"match": match} for match in matches],
    }
    return {"tournament": tournament | settings}


@pytest.mark.django_db
def test_a_round_robin_keeps_its_ties_points_and_order(saved):
    file = round_robin_file(rr_pts_for_match_win="2.0", rr_pts_for_match_tie="0.5")
    command("import_challonge", saved(json.dumps(file)), "--slug", "pool")
    draw = Bracket.objects.get().draw()
    assert [pairing.summary for pairing in draw.matches] == [
        "Cleo drew with Ada 0-0",
        "Bram beat Ada 2-1",
        "Bram drew with Cleo 1-1",
    ]
    lines = [(line.entrant.name, line.points) for line in draw.pools[0].lines]
    assert lines == [("Bram", 2.5), ("Cleo", 1), ("Ada", 0.5)]


def test_ranks_that_differ_from_the_files_are_told():
    assert not challonge.load(json.dumps(round_robin_file()).encode()).notice
    file = round_robin_file(rr_pts_for_match_tie=0, tie_breaks=["points scored", "match wins"])
    assert "differs for Ada" in challonge.load(json.dumps(file).encode()).notice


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
        challonge.read(json.dumps(file).encode())


@pytest.mark.django_db
def test_a_round_robin_survives_export_and_import(saved):
    rules = {"match_points": "3,2,1", "tiebreaks": "wins,difference"}
    bracket = BracketFactory(entrants=5, opens_with="round_robin", **rules)
    actions.report(bracket, 1, None, "1-1", drawn=True, by="A test")
    actions.report(bracket, 2, bracket.draw().match(2).players[1].id, "0-2", by="A test")
    for entrant in bracket.entrants.filter(seed__in=[1, 5]):
        actions.set_withdrawn(bracket, entrant.pk, True, by="A test")
    command("import_challonge", saved(command("export_bracket", bracket.slug)), "--slug", "copy")
    copy = Bracket.objects.get(slug="copy")
    assert (copy.opening, copy.began_at) == (bracket.opening, bracket.began_at)
    assert list(map(str, copy.draw().matches)) == list(map(str, bracket.draw().matches))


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
    tournament, people, matches = parts(command("export_bracket", BracketFactory(**options).slug))
    assert tournament["tournament_type"] == kind
    assert tournament["group_stages_enabled"] == (groups != {None})
    assert {m.get("group_id") for m in matches} == {p.get("group_id") for p in people} == groups
