from django.urls import path, re_path

from leaguenight.club.views import identity, look, publishing

urlpatterns = [
    path("house-rules/", look.rules, name="house_rules"),
    path("manifest.webmanifest", look.manifest, name="manifest"),
    re_path(r"^look/(?P<colour>[0-9a-fA-F]{6})\.css$", look.colours, name="colours"),
    re_path(r"^look/(?P<shape>banner|icon)\.png$", look.logo, name="logo"),
    path("organize/league/", identity.edit, name="identity"),
    path("organize/publish/", publishing.explain, name="publish"),
    path("organize/publish/site.zip", publishing.download, name="published_copy"),
]
