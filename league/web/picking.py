"""Offering players to choose from, at a cost that does not grow with the league."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import cached_property, partial
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Length
from django.forms.utils import ErrorDict
from django.http import HttpRequest

from league.models import Player, Result, Season
from league.models.bulk import MOST_BY_ID
from league.models.prepared import prepared
from league.models.rounds import last_nights
from league.rules import names
from league.tonight import check_ins
from league.web.forms import SavingForm

LISTED_WHOLE = 400
MOST_SHOWN = 100
REGULARS_OVER = 10  # Nights.


def ids(sent: Iterable[object]) -> list[int]:
    """Those of a form's values that could be a player's id."""
    return [int(text) for text in map(str, sent) if text.isdecimal() and len(text) <= 18]


class Picker:
    """Everyone, if they are few. Otherwise the chosen, and those found or else those at hand.

    `likeliest` gives the ids of those at hand, best first. `parts/filter.html` renders the search.
    """

    def __init__(
        self,
        among: QuerySet[Player],
        search: str = "",
        chosen: Iterable[object] = (),
        likeliest: Callable[[int], list[int]] = lambda most: [],
    ) -> None:
        self.among, self.likeliest = among, likeliest
        self.search = names.tidy(search[: names.MAX_LENGTH])
        self.chosen = ids(chosen)[:MOST_BY_ID]

    @cached_property
    def is_partial(self) -> bool:
        return self.among.order_by()[LISTED_WHOLE:].exists()

    def _these(self, wanted: list[int]) -> list[Player]:
        found = self.among.in_bulk(wanted[:MOST_BY_ID])
        return [found[pk] for pk in wanted if pk in found]

    @cached_property
    def players(self) -> list[Player]:
        if not self.is_partial:
            turn = {pk: turn for turn, pk in enumerate(self.likeliest(LISTED_WHOLE))}
            return sorted(self.among, key=lambda player: turn.get(player.pk, len(turn)))
        if self.search:
            found = self.among.filter(bare_name__contains=names.bare(self.search))
            # Shortest first, so that a whole name is found however many others contain it.
            shown = list(found.order_by(Length("bare_name"), "bare_name", "key")[:MOST_SHOWN])
        else:
            shown = self._these(self.likeliest(MOST_SHOWN)) or list(self.among[:MOST_SHOWN])
        return list(dict.fromkeys([*self._these(self.chosen), *shown]))


def choosable(season: Season) -> QuerySet[Player]:
    """Everyone who might play."""
    # Someone who was anonymized tonight can still be checked out.
    here = Q(pk__in=check_ins().filter(season=season).values("player"))
    wanted = Q(is_anonymous=False) | here
    if not season.is_demo:
        wanted &= Q(is_demo=False) | season.players_filter()
    return Player.listed().filter(wanted)


@prepared
def _regulars(season_id: int, since: date) -> QuerySet:
    recent = Result.objects.filter(table__season=season_id, table__night__gte=since)
    counted: QuerySet = recent.values("player").annotate(came=Count("table__night", distinct=True))
    return counted.order_by("-came", "player__bare_name", "player__key").values_list("player")


def likeliest(season: Season, most: int | None = None) -> list[int]:
    """The regulars, then the rest of the season, `most` in all. Then whoever else has come."""
    since = min(last_nights(season, REGULARS_OVER), default=date.max)
    first = [player for (player,) in _regulars(season.pk, since)][:most]
    if most is None or len(first) < most:
        ours = Player.listed().filter(season.players_filter()).values_list("id", flat=True)
        first = list(dict.fromkeys([*first, *ours[:most]]))[:most]
    here = check_ins().filter(season=season).order_by("player").values_list("player", flat=True)
    return list(dict.fromkeys([*first, *here]))


def of_season(season: Season, search: str = "", chosen: Iterable[object] = ()) -> Picker:
    return Picker(choosable(season), search, chosen, partial(likeliest, season))


def beside_a_table(season: Season, search: str, chosen: Iterable[object]) -> Picker:
    """For whoever else played at a seated table. That is rare, so a large room is searched."""

    def here_first(most: int) -> list[int]:
        here = set(check_ins().filter(season=season).values_list("player", flat=True))
        return sorted(likeliest(season, most), key=lambda player: player not in here)[:most]

    return Picker(choosable(season), search, chosen, here_first)


def search_in(request: HttpRequest) -> str:
    return request.POST.get("q", request.GET.get("q", ""))


class SearchesPlayers(SavingForm):
    """Without scripts, Search sends the form. It comes back as it was, unchecked and unsaved."""

    picker: Picker
    # The field that `organize/parts/picker.html` renders, when the picker cannot list everyone.
    picks = ""

    @property
    def is_searching(self) -> bool:
        return "search" in self.data

    @property
    def errors(self) -> ErrorDict:
        return ErrorDict() if self.is_searching else super().errors

    def is_valid(self) -> bool:
        return not self.is_searching and super().is_valid()

    def offer(self, among: Any, search: str, **options: Any) -> None:
        self.fields[self.picks].queryset = among  # type: ignore[attr-defined]
        sent = self[self.picks].value()
        self.picker = Picker(among, search, sent if isinstance(sent, list) else [sent], **options)
