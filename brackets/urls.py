from django.urls import include, path

from brackets.views import details, importing, making, public, running, seeding, staging, stations

spectators = [
    path("", public.viewer, name="bracket"),
    path("list/", public.as_list, name="bracket_list"),
    path("screen/", public.screen, name="bracket_screen"),
    path("embed/", public.embed, name="bracket_embed"),
    path("share/", public.share, name="bracket_share"),
    path("bracket.svg", public.as_svg, name="bracket_svg"),
    path("bracket.json", public.as_json, name="bracket_json"),
]

in_the_room = [
    path("matches/<int:number>/", running.match, name="match"),
    path("entrants/", running.entrants, name="entrants"),
    path("entrants/<int:pk>/", details.entrant, name="bracket_entrant"),
    path("stage/", staging.stage, name="bracket_stage"),
    path("settings/", details.settings, name="bracket_settings"),
    path("delete/", details.delete, name="delete_bracket"),
    path("stations/", stations.name_stations, name="bracket_stations"),
    path("calls/", stations.tap, name="bracket_calls"),
    path("seeding/", seeding.reseed, name="reseed"),
]

urlpatterns = [
    path("brackets/<slug:slug>/", include(spectators)),
    path("organize/brackets/<slug:slug>/", include(in_the_room)),
    path("organize/new-bracket/", making.create, name="new_bracket"),
    path("organize/challonge/", importing.upload, name="import_challonge"),
]
