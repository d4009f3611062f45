"""A way through every form that writes, in the league of `routes.addresses`."""

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from brackets.actions.calls import name_stations
from brackets.models import Bracket
from league.actions import clock, nights, seasons, tables
from league.models import Adjustment, Player, Season, Table
from league.tonight import plan_of
from leaguenight.play.actions import codes, phones
from tests import needs
from tests.clients import Browser
from tests.factories import (
    BracketFactory,
    PlayerFactory,
    ScorekeeperFactory,
    SeasonFactory,
    TableFactory,
    phone_of,
    player,
)
from tests.helpers import win
from tests.leaguenight.report_walks import REPORTING
from tests.leaguenight.walk import Walk

PREVIEW = "Preview the change"
BY = "A test"
SWISS = "/organize/brackets/swiss/stage/"
# Signing in and out, and one's own password, change nothing in the league.
NOT_WRITING = {"login", "logout", "admin:logout", "admin:password_change"}
NOT_WRITING.add("play_tv")  # It only gives the TV its cookie.
NOT_WRITING.add("backups")  # An upload only leads to its preview.


def spring():
    return Season.objects.get(slug="spring")


def come(count=12):
    for person in PlayerFactory.create_batch(count):
        nights.check_in(spring(), person, "here", by=BY)


def seated():
    come()
    free = plan_of(spring()).free
    nights.open_round(spring(), [free[:4], free[4:8]], by=BY)


def in_pairs():
    Season.objects.filter(slug="spring").update(side_size=2)
    come()


def two_free(first):
    return {"partner": plan_of(spring()).free[first : first + 2]}


def timed():
    clock.set_length(spring(), 50, by=BY)


def no_field():
    """A season cannot end while one runs."""
    spring().fields.update(is_abandoned=True)


def closed():
    no_field()
    seasons.set_closed(spring(), True, by=BY)


def played_tonight():
    no_field()
    TableFactory(season=spring(), played_at=timezone.now())


def one_leaves():
    seated()
    nights.check_in(spring(), Player(pk=plan_of(spring()).seated[0][0]), "away", by=BY)


def swap(seat):
    one, other = plan_of(spring()).seated
    return {"one": one[seat], "other": other[seat]}


def places(*order):
    seats = sorted(Table.objects.first().seats, key=lambda seat: seat.pk)
    return {f"place-{seat.player_id}": place for seat, place in zip(seats, order, strict=True)}


def admin_table():
    rows = enumerate(Table.objects.first().seats)
    values = {"season": spring().pk}
    for row, seat in rows:
        values |= {f"results-{row}-player": seat.player_id, f"results-{row}-place": row + 1}
    return values


def penalty():
    return {"season": spring().pk, "player": player("Dario").pk, "points": -5, "reason": "Late"}


def sheet(winner):
    return {"file": ("club.csv", f"Date,1,2,3,4\n2026-02-02,{winner},B,C,D\n".encode())}


def challonge(name):
    content = needs.shared("challonge/double_014.json").read_bytes()
    return {"file": ("cup.json", content), "name": name}


def swiss_after_a_round(rounds):
    stage = {"opens_with": "swiss", "swiss_rounds": rounds, "advance": 2}
    bracket = BracketFactory(slug="swiss", entrants=4, **stage)
    win(bracket, 1, "P1")
    win(bracket, 2, "P2")


def in_admin(model, page, row=None):
    start = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
    return lambda: f"{start}{(row or model.objects.last)().pk}/{page}/"


def in_list(model, action):
    return lambda: {"action": action, "_selected_action": model.objects.last().pk}


def admin_walks(model, added, changed, other, first=lambda: None):
    """Adding, changing, deleting, and deleting from the list."""
    route = f"admin:{model._meta.app_label}_{model._meta.model_name}"
    changing, deleting = in_admin(model, "change"), in_admin(model, "delete")
    selected = in_list(model, "delete_selected")
    yield Walk(f"{route}_add", ["Save"], added, other, adds=True)
    yield Walk(f"{route}_change", ["Save"], changed, other, page=changing, first=first)
    yield Walk(f"{route}_delete", ["Yes"], page=deleting, first=first)
    yield Walk(f"{route}_changelist", ["Go", "Yes"], selected, first=first)


NIGHT = [
    Walk("check_in", ["Add"], {"name": "Quill"}, {"name": "Xanthe"}, adds=True),
    Walk("check_in", ["Dario"]),
    Walk("check_in", ["Everyone is here"]),
    Walk("check_in", ["Untick all"], first=come),
    Walk(
        "check_in",
        ["Check in together"],
        lambda: two_free(0),
        lambda: two_free(2),
        first=in_pairs,
        adds=True,
    ),
    Walk("round_length", ["Save"], {"minutes": 50}, {"minutes": 40}),
    Walk(
        "run_clock", ["Start"], page="tonight", first=lambda: clock.set_length(spring(), 50, by=BY)
    ),
    Walk("seating", ["Seat them"], first=come),
    Walk("change_seats", ["Swap"], lambda: swap(0), lambda: swap(1), page="tonight", first=seated),
    Walk("change_seats", ["Change the seats"], page="tonight", first=one_leaves),
    Walk(
        "change_seats",
        ["Seat the stand-in"],
        lambda: {"stand_in": plan_of(spring()).free[0]},
        lambda: {"stand_in": plan_of(spring()).free[1]},
        page="tonight",
        first=one_leaves,
    ),
    Walk(
        "new_table",
        ["Save"],
        lambda: places(1, 2, 3, 4),
        lambda: places(4, 3, 2, 1) | {"since": ""},
        adds=True,
    ),
    Walk("edit_table", ["Save"], lambda: places(1, 2, 3, 4), lambda: places(4, 3, 2, 1)),
    Walk("void_table", [PREVIEW, "Void it"]),
    Walk(
        "restore_table",
        [PREVIEW, "Restore it"],
        first=lambda: tables.set_void(Table.objects.last(), True, by=BY),
    ),
]

FIELD = [
    Walk("new_field", ["Draw the seats"], first=lambda: come(5)),
    Walk("field_tap", ["Re-enter"], page="field"),
    Walk("field_tap", ["Undo"], page="field"),
    Walk("field_tap", ["Abandon"], page="field"),
    Walk("field_late", ["Add"], {"name": "Quill"}, {"name": "Xanthe"}, adds=True),
    Walk("field_late", ["Quill"], first=lambda: player("Quill")),
    Walk(
        "field_knockout",
        ["Save"],
        lambda: {"by": player("Dario").pk},
        lambda: {"by": player("蒼太").pk},
    ),
]

SEASON = [
    Walk("new_season", ["Start"], {"name": "Autumn"}, {"name": "Winter"}, adds=True),
    Walk("season_settings", [PREVIEW, "Save"], {"name": "Autumn"}, {"name": "Winter"}),
    # The second one's preview showed a total that the first has changed.
    Walk("adjustments", [PREVIEW, "Add the adjustment"], penalty, {"points": -50}),
    Walk("cancel_adjustment", [PREVIEW, "Cancel the adjustment"]),
    Walk("season_end", ["Seat the final table"], {"size": 4}, {"size": 2}, first=no_field),
    Walk("night_cut", ["Seat the cut"], {"size": 4}, {"size": 2}, first=played_tonight),
    Walk("close_season", ["Close the season"], page="season_end", first=no_field),
    Walk("reopen_season", ["Reopen the season"], page="season_end", first=closed),
]

PLAYERS = [
    Walk("add_players", ["Add the players"], {"names": "Quill"}, {"names": "Xanthe"}, adds=True),
    Walk("edit_player", ["Rename"], {"name": "Alfred"}, {"name": "Alma"}),
    Walk(
        "merge",
        [PREVIEW, "Merge them"],
        lambda: {"kept": player("Quill").pk},
        lambda: {"kept": player("Xanthe").pk},
        first=lambda: (player("Quill"), player("Xanthe")),
    ),
    Walk("undo_merge", [PREVIEW, "Undo the merge"]),
    Walk("anonymize", ["Anonymize"]),
    Walk(
        "delete_player",
        ["Delete the player"],
        page=lambda: reverse("delete_player", args=[player("Adda").pk]),
    ),
    Walk("night_multiplier", [PREVIEW, "Save"], {"multiplier": "2"}, {"multiplier": "3"}),
]

DESK = [
    Walk("import", ["Preview the import"], sheet("A"), sheet("Z"), adds=True),
    Walk("restore", ["Restore this backup"]),
    Walk(
        "import_preview",
        ["Update the preview", "Import"],
        {"name": "Club", "skip_invalid": "on"},
        {"name": "Pub"},
    ),
    Walk("undo_import", [PREVIEW, "Undo the import"]),
    Walk("identity", ["Save"], {"name": "Harbour Club"}, {"name": "Dock Club"}),
    Walk("chat", ["Save"], {"topics": "calls"}, {"topics": "recap"}),
    Walk("chat_trial", ["Send a trial"], page="chat", adds=True),
    Walk("chat_disconnect", ["Disconnect"], page="chat"),
    Walk("choose_address", ["Save"], {"address": "192.168.56.1"}, {"address": "172.17.0.1"}),
    Walk("helpers", ["Invite a scorekeeper"], other={"invite": "organizer"}, adds=True),
    Walk("helpers", ["Make an organizer"], first=ScorekeeperFactory),
    Walk("helpers", ["Remove"], first=ScorekeeperFactory),
    Walk("helpers", ["Cancel"]),
    Walk("api_keys", ["Make a key"], {"name": "Desk bot"}, {"name": "Door bot"}, adds=True),
    Walk("revoke_key", ["Revoke"], page="api_keys"),
    Walk(
        "join",
        ["Make my account"],
        {"username": "nia", "password1": "felt and gold", "password2": "felt and gold"},
        {"username": "noor"},
    ),
    Walk(
        "remove_demo",
        ["Remove the demo"],
        page="organize",
        first=lambda: SeasonFactory(is_demo=True),
    ),
]

BRACKETS = [
    Walk(
        "new_bracket",
        ["Preview", "Make the bracket"],
        {"name": "Autumn cup", "entrants": "A\nB\nC"},
        {"name": "Winter cup"},
        adds=True,
    ),
    Walk(
        "match",
        ["Seed"],
        other=lambda: {"winner": Bracket.objects.get().tournament().matches[1].players[1].id},
    ),
    Walk("entrants", ["Withdraw Dario"]),
    Walk("bracket_entrant", ["Rename"], {"name": "Quill"}, {"name": "Xanthe"}),
    Walk("bracket_settings", ["Save"], {"name": "Autumn cup"}, {"name": "Winter cup"}),
    Walk("delete_bracket", ["Delete it"]),
    Walk("bracket_stage", ["Pair round 2"], page=SWISS, first=lambda: swiss_after_a_round(2)),
    Walk("bracket_stage", ["Start with"], page=SWISS, first=lambda: swiss_after_a_round(1)),
    Walk("bracket_stations", ["Save the stations"], {"stations": "3"}, {"stations": "4"}),
    Walk(
        "bracket_calls",
        ["No-show"],
        page="run_bracket",
        first=lambda: name_stations(Bracket.objects.get(), "1", by=BY),
    ),
    Walk(
        "reseed",
        ["Preview", "Save the seeds", "Save the seeds, and clear"],
        {"entrants": "A\nB"},
        {"entrants": "A\nB\nC"},
    ),
    Walk(
        "import_challonge",
        ["Import it"],
        lambda: challonge("Autumn cup"),
        {"name": "Winter cup"},
        adds=True,
    ),
]

ADMIN = [
    *admin_walks(
        Season,
        {"name": "Autumn", "slug": "autumn"},
        {"name": "Autumn"},
        {"name": "Winter", "slug": "winter"},
        SeasonFactory,
    ),
    *admin_walks(Table, admin_table, {"label": "7"}, {"label": "8"}),
    Walk("admin:league_table_changelist", ["Go"], in_list(Table, "void")),
    *admin_walks(Adjustment, penalty, {"points": 7}, {"points": 8}),
    *admin_walks(
        Player,
        {"name": "Zz Quill"},
        {"name": "Zz Quill"},
        {"name": "Zz Xanthe"},
        lambda: player("龍"),
    ),
    *admin_walks(
        Bracket,
        {"name": "Autumn cup", "slug": "autumn", "names": "A\nB"},
        {"name": "Autumn cup"},
        {"name": "Winter cup", "slug": "winter"},
    ),
]


def opened():
    return codes.open_night(spring(), by=BY)


def dario():
    return phone_of("Dario", spring())


def scanned():
    phone = Browser()
    phone.post(reverse("play_scan"), {"code": opened().code})
    return phone


def claimed():
    dario()
    scanned().post(reverse("play_name"), {"who": player("Dario").pk})


def end_it():
    codes.end_night(opened(), by=BY)


def personal_link():
    return {"code": phones.make_link(opened(), player("Dario"), by=BY)}


JOINING = [
    Walk("open_night", ["Open the night"], page="tonight", first=end_it, adds=True),
    Walk("open_bracket_night", ["Open the night"], page="run_bracket", first=end_it, adds=True),
    Walk("night_code", ["Replace the code"], other={"do": "end"}),
    Walk("night_names", ["Release"], first=dario, adds=True),
    Walk("answer_claim", ["Yes, it is them"], page="night_names", first=claimed),
    Walk("play_scan", ["Go in"], lambda: {"code": opened().code}, adds=True, phone=Client),
    Walk("play_link", ["Use this phone"], personal_link, phone=Client),
    Walk("play_name", ["Join"], {"name": "Zz Quill"}, {"name": "Xanthe"}, phone=scanned),
    Walk("play_welcome", ["Check in"], adds=True, phone=dario),
    Walk("play_not_me", ["I am not"], page="play_welcome", adds=True, phone=dario),
]


def all_four_come():
    for person in spring().tables.first().seats:
        nights.check_in(spring(), person.player, "here", by=BY)


def the_others():
    return {"others": [pk for pk in plan_of(spring()).free if pk != player("Dario").pk]}


def only_the_demo():
    Bracket.objects.update(is_demo=True)
    Season.objects.update(is_demo=True, slug="demo")
    Player.objects.update(is_demo=True)


PLAYING = [
    Walk("play_presence", ["Check in"], page="play", phone=dario),
    Walk("play_withdraw", ["Withdraw"], page="play", phone=dario),
    Walk("play_own_table", ["Start"], the_others, first=all_four_come, phone=dario),
    Walk("play_try", ["Take a seat"], first=only_the_demo, adds=True, phone=Client),
]


WALKS = [
    *REPORTING,
    *JOINING,
    *PLAYING,
    *NIGHT,
    *FIELD,
    *SEASON,
    *PLAYERS,
    *DESK,
    *BRACKETS,
    *ADMIN,
]
