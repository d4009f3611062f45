from datetime import date

from django.urls import URLPattern, URLResolver, include, path, re_path, register_converter

from league.importing import views
from league.views import leaderboard, nights, player, tables
from league.views.organize import (
    accounts,
    address,
    clock,
    cuts,
    history,
    players,
    results,
    seasons,
    seating,
)


class DateConverter:
    regex = "[12][0-9]{3}-[0-9]{2}-[0-9]{2}"

    def to_python(self, value: str) -> date:
        return date.fromisoformat(value)

    def to_url(self, value: date) -> str:
        return str(value)


register_converter(DateConverter, "date")

public = [
    path("", leaderboard.leaderboard, name="leaderboard"),
    path("pairs/", leaderboard.of_pairs, name="pairs"),
    path("embed/", leaderboard.embed, name="season_embed"),
    path("share/", leaderboard.share, name="season_share"),
    re_path(
        r"^(?P<what>standings|results)\.(?P<kind>csv|xlsx)$", leaderboard.export, name="export"
    ),
    path("nights/", nights.night_list, name="nights"),
    path("nights/<date:night>/", nights.night, name="night"),
    path("players/<int:pk>/", player.player_page, name="player"),
    path("rules/", tables.rules, name="rules"),
    path("stakes/", tables.what_if, name="stakes"),
    path("tables/", tables.table_list, name="tables"),
    path("tables/<int:pk>/", tables.table, name="table"),
]

in_the_room = [
    path("seating/", seating.seat, name="seating"),
    path("seats/", seating.change_seats, name="change_seats"),
    path("clock/", clock.length, name="round_length"),
    path("clock/run/", clock.run, name="run_clock"),
    path("cut/", cuts.night_cut, name="night_cut"),
    path("multiplier/", results.night_multiplier, name="night_multiplier"),
    path("tables/new/", results.result, name="new_table"),
    path("tables/<int:pk>/", results.result, name="edit_table"),
    path("tables/<int:pk>/void/", results.void, name="void_table"),
    path("tables/<int:pk>/restore/", results.void, {"restore": True}, name="restore_table"),
    path("adjustments/", results.adjustments, name="adjustments"),
    path("adjustments/<int:pk>/cancel/", results.cancel, name="cancel_adjustment"),
]

organize: list[URLPattern | URLResolver] = [
    path("new-season/", seasons.start, name="new_season"),
    path("seasons/<slug:slug>/", include(in_the_room)),
    path("saved/<uuid:token>/", results.receipt, name="receipt"),
    path("players/", players.player_list, name="players"),
    path("players/add/", players.add, name="add_players"),
    path("players/<int:pk>/", players.edit, name="edit_player"),
    path("players/<int:pk>/merge/", players.merge, name="merge"),
    path("players/<int:pk>/delete/", players.delete, name="delete_player"),
    path("merges/<int:pk>/undo/", players.undo_merge, name="undo_merge"),
    path("import/", views.upload, name="import"),
    path("import/<uuid:pk>/", views.import_preview, name="import_preview"),
    path("import/<int:pk>/undo/", views.undo, name="undo_import"),
    path("history/", history.history, name="history"),
    path("address/", address.choose, name="choose_address"),
    path("helpers/", accounts.helper_list, name="helpers"),
    path("join/<slug:token>/", accounts.join, name="join"),
]

urlpatterns = [
    path("seasons/<slug:slug>/", include(public)),
    path("organize/", include(organize)),
]
