from django.urls import path

from leaguenight.keys import views

urlpatterns = [
    path("organize/keys/", views.key_list, name="api_keys"),
    path("organize/keys/<int:pk>/revoke/", views.revoke, name="revoke_key"),
]
