"""Every route, who may use it, and an address for it in a small league."""

import shutil
from pathlib import Path
from uuid import uuid4

from django.contrib import admin
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from brackets.engine.outcomes import Outcome
from brackets.models import Bracket
from brackets.ratings import slug_of
from league.actions import accounts, field, players
from league.models import Import, Season, Upload
from leaguenight.backups import storage
from leaguenight.keys import actions as keys
from leaguenight.play.actions import codes, reports
from tests.factories import (
    AdjustmentFactory,
    BracketFactory,
    SeasonFactory,
    TableFactory,
    connected_chat,
    day,
    drawn_field,
    named_league,
    open_table,
    phone_of,
    player,
    visit_as,
)
from tests.helpers import win

AWKWARD_NAMES = ["<b>Al</b>", "蒼太", "W" + "olfeschleg" * 7 + "elsteinha", "Dario"]
RATING = "<b>Go</b>"

OF_A_SEASON = """leaderboard season_embed season_screen season_share export nights night player
    rules stakes tables table pairs""".split()
OF_A_BRACKET = """bracket bracket_list bracket_screen bracket_embed bracket_share bracket_svg
    bracket_json""".split()
API = [
    f"api:{name}"
    for name in """index openapi-json openapi-view api-root seasons season season_standings
    season_tables table players player brackets bracket matches rating_list rated_players""".split()
]
OF_THE_CLUB = """home house_rules manifest colours logo champions all_time career career_finishes
    career_opponents ratings rating rating_of_all odds""".split()
DOORS = "login logout join play play_scan play_link play_tv play_try".split()
PUBLIC = ["healthz", *OF_THE_CLUB, *DOORS, *OF_A_SEASON, *OF_A_BRACKET, *API]
SCOREKEEPER = """organize history tonight check_in seating change_seats new_table edit_table
    season_results receipt round_length run_clock night_multiplier
    new_field field field_tap field_late field_knockout
    run_bracket match bracket_calls
    open_night open_bracket_night night_code night_names answer_claim decide_report""".split()
ORGANIZER = """new_season void_table restore_table adjustments cancel_adjustment season_settings
    season_end night_cut close_season reopen_season night_reporting
    players add_players edit_player merge anonymize undo_merge delete_player
    import import_preview undo_import
    new_bracket import_challonge entrants reseed bracket_entrant bracket_stage bracket_stations
    bracket_settings delete_bracket
    identity helpers choose_address remove_demo publish published_copy api_keys revoke_key
    chat chat_trial chat_disconnect backup backups kept_backup restore laptop""".split()
# A phone that is in tonight's game, as Dario. Anyone else is sent to /play/.
PLAYER = """play_welcome play_presence play_withdraw play_own_table play_report_table
    play_report_match play_out play_respond play_dismiss play_receipt""".split()
# For a phone that has scanned and has no name yet, and for the TV.
ON_THE_WAY_IN = ["play_name", "play_answer", "play_not_me", "play_screen"]
# Only for the link of a league that has no organizer. Anyone else is sent to /organize/.
FIRST_RUN = ["first_backups", "first_restore"]

ONLY_POST = """logout change_seats close_season reopen_season remove_demo bracket_calls run_clock
    open_night open_bracket_night answer_claim decide_report chat_trial chat_disconnect revoke_key
    play_not_me play_presence play_withdraw play_out play_respond play_dismiss""".split()
FILES = """healthz export bracket_svg bracket_json receipt play_receipt manifest colours logo
    backup kept_backup published_copy""".split()
FILES += [name for name in API if name != "api:openapi-view"]

_TABLE = {"results": [{"player": name, "place": n} for n, name in enumerate(AWKWARD_NAMES, 1)]}
# For an API key alone, each with a method, an address and a body. `addresses` leaves them out.
KEY = {
    "api:check_in": ("POST", "/api/v1/seasons/spring/check-ins", {"player": "Nia"}),
    "api:seat_round": ("POST", "/api/v1/seasons/spring/rounds", {"method": "swiss"}),
    "api:enter_table": ("POST", "/api/v1/seasons/spring/tables", _TABLE),
    "api:correct_table": ("PUT", "/api/v1/seasons/spring/tables/{table}", _TABLE),
    "api:report_match": ("PUT", "/api/v1/brackets/cup/matches/2", {"winner": AWKWARD_NAMES[1]}),
}


def routes(resolver=None, namespace="", outer=()):
    """Each route's name, and the names of its arguments."""
    for entry in (resolver or get_resolver()).url_patterns:
        arguments = [*outer, *entry.pattern.regex.groupindex]
        if isinstance(entry, URLResolver):
            inner = f"{entry.namespace}:" if entry.namespace else namespace
            yield from routes(entry, inner, arguments)
        else:
            yield f"{namespace}{entry.name}", arguments


def kept_backup():
    """Puts release 1's backup among the kept ones, and gives its name there."""
    storage.folder().mkdir(exist_ok=True)
    released = Path(__file__).parent / "released" / "version_1" / "league.backup"
    return shutil.copy(released, storage.folder() / "daily-20260105-213000.backup").name


def addresses():
    """Makes the league, and gives an address for each route but the admin's."""
    season = SeasonFactory(slug="spring", playoff_size=2, players_start_tables=True, rating=RATING)
    for night, order in enumerate([(1, 2, 3, 4), (3, 1, 1, 4)]):
        places = dict(zip(AWKWARD_NAMES, order, strict=True))
        table = TableFactory(season=season, played_at=day(night), places=places)
    al = player(AWKWARD_NAMES[0])
    running = drawn_field(season, AWKWARD_NAMES)
    field.put_out(running, al.pk, by="olive")
    season.check_ins.all().delete()
    running.refresh_from_db()
    running.played_at = day(2)  # Left from an earlier night, so that its players are free tonight.
    running.save()
    bracket = BracketFactory(slug="cup", entrants=[*AWKWARD_NAMES, "Guest"])
    Bracket.objects.update(season=season)
    win(bracket, 1, "Guest", "1-2")
    sheet = "Date,1,2,3,4\n2026-02-02,<b>Al</b>,Darío,Cleo,Elif\n2026-02-09,A,B,C,\n"
    ids = {
        "cancel_adjustment": AdjustmentFactory(season=season, player=al, points=1).pk,
        "undo_merge": players.merge(player("Alan"), al, by="olive").pk,
        "import_preview": Upload.objects.create(file_name="club.csv", content=sheet.encode()).pk,
        "undo_import": Import.objects.create(season=season, file_name="a.csv", made_season=0).pk,
    }
    ids |= dict.fromkeys(["field", "field_tap", "field_late", "field_knockout"], running.pk)
    ids["bracket_entrant"] = bracket.entrants.last().pk
    opened = codes.open_night(season, by="olive")
    ids |= dict.fromkeys(["night_code", "night_names", "answer_claim"], opened.pk)
    named_league()
    connected_chat()
    ids["night_reporting"] = opened.pk
    token = accounts.invite(accounts.Kind.SCOREKEEPER, by="olive")
    ids["revoke_key"] = keys.with_secret(keys.make("<b>Al</b>'s bot", by="olive")).pk
    kept = kept_backup()
    found = {}
    for name, arguments in routes():
        of_bracket = "bracket" in name or name in ("match", "entrants", "reseed", "api:matches")
        pk = ids.get(name, table.pk if "table" in name else al.pk)
        values = {"slug": "cup" if of_bracket else "spring", "pk": pk, "id": pk, "token": token}
        values |= {"night": table.night, "number": 2, "what": "results", "kind": "csv"}
        values |= {"colour": "7a1f3d", "shape": "icon", "rating": slug_of(RATING)}
        values["name"] = kept
        if name.endswith("receipt"):
            values["token"] = uuid4()
        if not name.startswith("admin:") and name not in KEY:
            found[name] = reverse(name, kwargs={key: values[key] for key in arguments})
    return found


def with_reports():
    """Seats Dario, and gives him a match. Others have reported both. Gives his forms' addresses."""
    Season.objects.update(reporting="approved")
    season = Season.objects.get(slug="spring")
    table = open_table(season, AWKWARD_NAMES)
    al, other = (visit_as(name, season) for name in AWKWARD_NAMES[1:3])
    for visit, order in [(al, (1, 2, 3, 4)), (other, (2, 1, 3, 4))]:
        places = dict(zip((seat.player_id for seat in table.seats), order, strict=True))
        reports.report_table(visit, table.pk, places, {})
    duel = BracketFactory(entrants=[al.player.name, "Dario"], season=season, reporting="approved")
    match = duel.tournament().match(1)
    reports.report_match(al, duel.pk, 1, Outcome(match.players[0].id, "2-1"), match.version)
    season.check_ins.all().delete()  # So that he is still welcomed.
    return {
        "play_report_table": reverse("play_report_table", args=[table.pk]),
        "play_report_match": reverse("play_report_match", args=[duel.pk, 1]),
    }


def admin_pages():
    for model in admin.site._registry:
        route = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield from (reverse(f"{route}_{page}") for page in ("add", "changelist"))
        if row := model.objects.first():
            yield from (reverse(f"{route}_{page}", args=[row.pk]) for page in ("change", "delete"))


def every_page(organizer):
    """Makes the league, and pairs each address with each client that is shown a page there."""
    found = addresses() | with_reports()
    phone = phone_of("Dario", Season.objects.get(slug="spring"))
    visitors = [(Client(), PUBLIC), (phone, ["play", *PLAYER])]
    visitors += [(organizer, ["home", "bracket", "table", *SCOREKEEPER, *ORGANIZER])]
    pages = [
        (client, found[name])
        for client, names in visitors
        for name in names
        if name not in FILES + ONLY_POST
    ]
    return pages + [(organizer, address) for address in ["/admin/", "/nowhere/", *admin_pages()]]
