from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest

from league import events, names
from league.admin.base import Events, LoggedAdmin
from league.models import Player


@admin.register(Player)
class PlayerAdmin(LoggedAdmin):
    events = Events(events.PLAYER_ADDED, events.PLAYER_CHANGED, events.PLAYER_DELETED)
    fields = ["name"]
    list_display = ["name", "tables"]
    list_filter = ["standings__season"]
    search_fields = ["key"]
    view_on_site = False

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return Player.listed().annotate(played=Count("results", distinct=True)).order_by("key")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> Any:
        # SQLite ignores letter case only in ASCII, so search the folded name.
        return super().get_search_results(request, queryset, names.key(search_term))

    @admin.display(ordering="played")
    def tables(self, player: Any) -> int:
        return int(player.played)
