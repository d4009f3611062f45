from django.urls import include, path

import league.urls  # noqa: F401 (It registers the converter of dates.)
from leaguenight.pages import (
    anonymizing,
    check_in,
    field,
    home,
    laptop,
    night,
    organize,
    season,
    season_tabs,
    tv,
    uploading,
)

# Each but the screen takes the place of the league's own route to the same page.
public = [
    path("", season.board, name="leaderboard"),
    path("embed/", season.embed, name="season_embed"),
    path("nights/<date:night>/", season.night, name="night"),
    path("players/<int:pk>/", season.player_page, name="player"),
    path("tables/", season.table_list, name="tables"),
    path("tables/<int:pk>/", season.table, name="table"),
    path("screen/", tv.public, name="season_screen"),
]

in_the_room = [
    path("", night.of_season, name="tonight"),
    path("check-in/", check_in.check_in, name="check_in"),
    path("fields/new/", field.draw, name="new_field"),
    path("fields/<int:pk>/", field.still_in, name="field"),
    path("fields/<int:pk>/tap/", field.tap, name="field_tap"),
    path("fields/<int:pk>/late/", field.late, name="field_late"),
    path("fields/<int:pk>/out/<int:number>/", field.knockout, name="field_knockout"),
    path("results/", season_tabs.results, name="season_results"),
    path("settings/", season_tabs.settings, name="season_settings"),
    path("end/", season_tabs.end, name="season_end"),
    path("close/", season_tabs.close, name="close_season"),
    path("reopen/", season_tabs.close, {"reopen": True}, name="reopen_season"),
]

urlpatterns = [
    path("healthz", home.healthz, name="healthz"),
    path("", home.home, name="home"),
    path("seasons/<slug:slug>/", include(public)),
    path("play/screen/", tv.with_the_code, name="play_screen"),
    path("organize/", organize.home, name="organize"),
    path("organize/seasons/<slug:slug>/", include(in_the_room)),
    path("organize/brackets/<slug:slug>/", night.of_bracket, name="run_bracket"),
    path("organize/backup/", organize.download_backup, name="backup"),
    path("organize/laptop/", laptop.page, name="laptop"),
    path("organize/import/", uploading.upload, name="import"),
    path("organize/players/<int:pk>/anonymize/", anonymizing.anonymize, name="anonymize"),
    path("organize/remove-demo/", organize.remove_demo, name="remove_demo"),
]
