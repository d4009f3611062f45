from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import include, path

from leaguenight.api.routing import api

admin.autodiscover()

urlpatterns = [
    path("", include("leaguenight.pages.urls")),
    path("", include("leaguenight.backups.urls")),
    path("", include("leaguenight.chat.urls")),
    path("", include("leaguenight.club.urls")),
    path("", include("leaguenight.keys.urls")),
    path("", include("leaguenight.play.urls")),
    path("", include("brackets.urls")),
    path("", include("league.urls")),
    path("organize/sign-in/", auth.LoginView.as_view(), name="login"),
    path("organize/sign-out/", auth.LogoutView.as_view(), name="logout"),
    path("api/v1/", api.urls),
    path("admin/", admin.site.urls),
]

handler403 = "leaguenight.server.error_pages.forbidden"
handler404 = "leaguenight.server.error_pages.not_found"
handler500 = "leaguenight.server.error_pages.broken"
