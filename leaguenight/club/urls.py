from django.urls import path, re_path

from leaguenight.club.views import careers, identity, look, publishing, ratings

urlpatterns = [
    path("champions/", careers.champions, name="champions"),
    path("players/", careers.all_time_table, name="all_time"),
    path("players/<int:pk>/", careers.overview, name="career"),
    path("players/<int:pk>/brackets/", careers.brackets, name="career_finishes"),
    path("players/<int:pk>/opponents/", careers.opponents, name="career_opponents"),
    path("ratings/", ratings.listing, name="ratings"),
    path("ratings/<slug:rating>/", ratings.listing, name="rating"),
    path("ratings/<slug:rating>/all/", ratings.listing, {"everyone": True}, name="rating_of_all"),
    path("ratings/<slug:rating>/odds/<int:pk>/", ratings.listing, name="odds"),
    path("house-rules/", look.rules, name="house_rules"),
    path("manifest.webmanifest", look.manifest, name="manifest"),
    re_path(r"^look/(?P<colour>[0-9a-fA-F]{6})\.css$", look.colours, name="colours"),
    re_path(r"^look/(?P<shape>banner|icon)\.png$", look.logo, name="logo"),
    path("organize/league/", identity.edit, name="identity"),
    path("organize/publish/", publishing.explain, name="publish"),
    path("organize/publish/site.zip", publishing.download, name="published_copy"),
]
