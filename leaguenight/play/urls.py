from django.urls import path

from leaguenight.play.views import page

# A phone's cookie is sent only under /play/.
urlpatterns = [
    path("play/", page.play, name="play"),
]
