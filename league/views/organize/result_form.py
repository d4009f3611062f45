from functools import cached_property
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext_lazy as _

from league import names, picking
from league.actions import tonight
from league.models import Player, Season, Table
from league.saving.rounds import ChoosesRound
from league.saving.searching import SearchesPlayers
from league.views.organize.forms import MomentField

PLACE = forms.IntegerField(
    min_value=1,
    max_value=999,
    error_messages=dict.fromkeys(
        ["invalid", "min_value", "max_value"], _("A place is a whole number from 1.")
    ),
)


class Row(NamedTuple):
    player: Player
    place: str
    seated: bool
    off: bool


class ResultForm(ChoosesRound, SearchesPlayers):
    """A `place-ID` input for each player. A seated player needs a place, or to be in `off`."""

    played_at = MomentField(label=_("Played at"), help_text=_("Empty means right now."))

    replaceable = True

    def __init__(self, data: Any, season: Season, table: Table | None) -> None:
        super().__init__(data, shows=table)
        self.season, self.table = season, table
        self.seats = table.seats if table else []
        self.picker = tonight.picker(season)
        self.offer_rounds(season, table)
        if table:
            self.fields["played_at"].initial = table.played_at
            self.fields["played_at"].help_text = ""

    def require_current(self) -> None:
        """`tables.report` does it, and lets two people with the same news through."""

    def typed_places(self) -> dict[str, str]:
        """By player id, as they were sent or else as they are stored."""
        if not self.is_bound:
            return {str(seat.player_id): str(seat.place or "") for seat in self.seats}
        sent = [name for name in self.data if name.startswith("place-") and self.data[name]]
        return {name.removeprefix("place-"): self.data[name] for name in sent}

    @cached_property
    def at_table(self) -> list[Row]:
        """Those who were seated or have a place, which is all that saving needs."""
        places = self.typed_places()
        off = self.data.getlist("off") if self.is_bound else []  # type: ignore[attr-defined]
        seated = [seat.player for seat in self.seats]
        placed = Player.listed().filter(pk__in=picking.ids(places)[: picking.MOST_BY_ID])
        return [
            Row(player, places.get(str(player.pk), ""), player in seated, str(player.pk) in off)
            for player in dict.fromkeys([*seated, *placed])
        ]

    @cached_property
    def rows(self) -> list[Row]:
        at_table = {row.player: row for row in self.at_table}
        offered = self.picker.players
        first = [row.player for row in self.at_table if row.seated or row.player not in offered]
        return [
            at_table.get(player, Row(player, place="", seated=False, off=False))
            for player in dict.fromkeys([*first, *offered])
        ]

    def has_guests(self) -> bool:
        """Whether someone has a place who was not seated."""
        return any(row.place and not row.seated for row in self.at_table)

    def clean(self) -> dict[str, Any]:
        self.settle_round(self.season, self.table)
        if self.typed_places().keys() - {str(row.player.pk) for row in self.at_table}:
            raise forms.ValidationError(
                _("One of these players has just been merged or deleted. Choose them again.")
            )
        rows = [row for row in self.at_table if not row.off and (row.place or row.seated)]
        if missing := [row.player for row in rows if not row.place]:
            message = _("Give a place to %(names)s.")
            raise forms.ValidationError(message % {"names": names.listed(missing)})
        if not rows:
            raise forms.ValidationError(_("Tap the players, in the order that they finished."))
        places = {row.player.pk: PLACE.clean(row.place) for row in rows}
        return self.cleaned_data | {"places": places}
