from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import include, path

from leaguenight.api.whole import api
from leaguenight.pages import anonymizing, home, organize, uploading

urlpatterns = [
    path("healthz", home.healthz, name="healthz"),
    path("", home.home, name="home"),
    path("", include("leaguenight.backups.urls")),
    path("", include("leaguenight.chat.urls")),
    path("", include("leaguenight.club.urls")),
    path("", include("leaguenight.keys.urls")),
    path("", include("leaguenight.play.urls")),
    path("", include("brackets.urls")),
    path("", include("league.urls")),
    path("organize/", organize.home, name="organize"),
    path("organize/backup/", organize.download_backup, name="backup"),
    path("organize/import/", uploading.upload, name="import"),
    path("organize/players/<int:pk>/anonymize/", anonymizing.anonymize, name="anonymize"),
    path("organize/remove-demo/", organize.remove_demo, name="remove_demo"),
    path("organize/sign-in/", auth.LoginView.as_view(), name="login"),
    path("organize/sign-out/", auth.LogoutView.as_view(), name="logout"),
    path("api/v1/", api.urls),
    path("admin/", admin.site.urls),
]

handler403 = "leaguenight.server.error_pages.forbidden"
handler404 = "leaguenight.server.error_pages.not_found"
handler500 = "leaguenight.server.error_pages.broken"
