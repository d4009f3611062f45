from django.urls import path

from leaguenight.backups import views

urlpatterns = [
    path("organize/backups/", views.backup_list, name="backups"),
    path("organize/backups/<name>/download/", views.download_kept, name="kept_backup"),
    path("organize/backups/<name>/restore/", views.restore, name="restore"),
    path("organize/join/<slug:token>/backups/", views.first_backups, name="first_backups"),
    path("organize/join/<slug:token>/backups/<name>/", views.first_restore, name="first_restore"),
]
