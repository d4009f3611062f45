from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from league.actions import players
from league.actions.conflicts import as_stored
from league.admin.base import Events, LoggedAdmin
from league.history import events
from league.models import Player
from league.rules import names


@admin.register(Player)
class PlayerAdmin(LoggedAdmin):
    events = Events(events.PLAYER_ADDED, events.PLAYER_CHANGED, events.PLAYER_DELETED)
    fields = ["name"]
    list_display = ["name", "tables"]
    list_filter = ["standings__season"]
    search_fields = ["key"]
    view_on_site = False

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        is_picker = request.resolver_match and request.resolver_match.url_name == "autocomplete"
        found = Player.offered() if is_picker else Player.listed()
        return found.annotate(played=Count("results", distinct=True)).order_by("bare_name", "key")

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if not change:
            super().save_model(request, obj, form, change)
            return
        stored = as_stored(obj)
        form.before = stored.state()
        players.give_name(stored, obj.name, by=request.user.get_username())

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> Any:
        # SQLite ignores letter case only in ASCII, so search the folded name.
        return super().get_search_results(request, queryset, names.key(search_term))

    @admin.display(description=_("tables"), ordering="played")
    def tables(self, player: Any) -> int:
        return int(player.played)
