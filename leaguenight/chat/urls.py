from django.urls import path

from leaguenight.chat import views

urlpatterns = [
    path("organize/chat/", views.settings, name="chat"),
    path("organize/chat/trial/", views.trial, name="chat_trial"),
    path("organize/chat/disconnect/", views.disconnect, name="chat_disconnect"),
]
