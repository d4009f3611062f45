from django.urls import path

from leaguenight.play.views import (
    doors,
    hosting,
    joining,
    page,
    reporting,
)

# A phone's cookie is sent only under /play/.
urlpatterns = [
    path("play/", page.play, name="play"),
    path("play/presence/", page.presence, name="play_presence"),
    path("play/withdraw/", page.withdraw, name="play_withdraw"),
    path("play/table/", page.own_table, name="play_own_table"),
    path("play/tables/<int:pk>/", reporting.table, name="play_report_table"),
    path("play/matches/<int:pk>/<int:number>/", reporting.match, name="play_report_match"),
    path("play/out/", reporting.out, name="play_out"),
    path("play/respond/", reporting.respond, name="play_respond"),
    path("play/dismiss/", reporting.dismiss, name="play_dismiss"),
    path("play/receipts/<uuid:token>/", reporting.receipt, name="play_receipt"),
    path("play/try/", doors.try_playing, name="play_try"),
    path("play/in/", doors.scan, name="play_scan"),
    path("play/link/", doors.personal_link, name="play_link"),
    path("play/tv/", doors.tv, name="play_tv"),
    path("play/name/", joining.choose_name, name="play_name"),
    path("play/answer/", joining.answer, name="play_answer"),
    path("play/welcome/", joining.welcome, name="play_welcome"),
    path("play/not-me/", joining.not_me, name="play_not_me"),
    path("organize/seasons/<slug:slug>/phones/", hosting.open_season, name="open_night"),
    path("organize/brackets/<slug:slug>/phones/", hosting.open_bracket, name="open_bracket_night"),
    path("organize/nights/<int:pk>/", hosting.code, name="night_code"),
    path("organize/nights/<int:pk>/names/", hosting.names, name="night_names"),
    path("organize/nights/<int:pk>/claims/", hosting.answer_claim, name="answer_claim"),
    path("organize/nights/<int:pk>/reporting/", hosting.choose, name="night_reporting"),
    path("organize/reports/", hosting.decide, name="decide_report"),
]
