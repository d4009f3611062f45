"""The form that seats a cut, and the page on which a night ends with one."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from league.actions import cuts
from league.actions.table_checks import MOST_FINALISTS
from league.errors import Refused
from league.models import Season
from league.models.rows import named_standings
from league.models.versions import digest
from league.rules import cut_tables
from league.rules.qualifying import Cut
from league.rules.scoring import FEWEST_SEATS
from league.tonight import plan_of
from league.web.access import organizer_page, season_or_404, who
from league.web.fields import QualifiersForm, posted
from league.web.forms import refusals_on
from league.web.responses import form_page
from league.web.saving import saving

LARGEST_CUT = max(cut_tables.sizes(MOST_FINALISTS))


class CutForm(QualifiersForm):
    """`cut_of` gives the top few, as the standings are when it is called."""

    size = forms.IntegerField(label=_("Seats"), min_value=FEWEST_SEATS, max_value=MOST_FINALISTS)
    top = forms.IntegerField(
        label=_("Players, if there are semi-finals"),
        help_text=_("With tables of four, a top 7, 10, 13 or 16. The best wait at the final."),
        required=False,
        min_value=FEWEST_SEATS,
        max_value=LARGEST_CUT,
    )
    field_order = ["size", "top"]

    def __init__(self, data: Any, cut_of: Callable[[int], Cut], size: int) -> None:
        self.cut_of = cut_of
        super().__init__(data, initial={"size": size, "version": self._order()})
        self.offer_choice(cut_of, self["top"].value() or self["size"].value())

    def _order(self) -> str:
        cut = self.cut_of(LARGEST_CUT)
        return digest([line.player_id for line in cut.through + cut.level])

    def require_current(self) -> None:
        if self.cleaned_data["version"] != self._order():
            raise Refused(
                gettext("The standings have changed since this page was drawn. Reload it.")
            )


def seat_from(
    request: HttpRequest, form: CutForm, season: Season, ends_night: bool = False
) -> HttpResponse | None:
    """None if the form is to be shown."""
    if season.side_size > 1:
        form["top"].help_text = gettext(
            "For partners who have checked in together. With two pairs at a table, 6 or 8 players."
        )
        if not plan_of(season).partners:
            form.fields["top"].widget = forms.HiddenInput()
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            size, top, chosen = (form.cleaned_data.get(name) for name in ("size", "top", "chosen"))
            final = cuts.seat(
                season, size or 0, chosen or (), by=who(request), top=top, ends_night=ends_night
            )
            if final.awaits_semi_finals:
                return done(gettext("The semi-finals are seated."), "tonight", season.slug)
            return done(gettext("The final table is seated."), "tonight", season.slug)
    return None


def _tonights_top(season: Season, size: int) -> Cut:
    return cuts.night_cut(plan_of(season), size)


@organizer_page
def night_cut(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    tables = [table for table in plan_of(season).tables if table.counts]
    largest = max((len(table.seats) for table in tables), default=season.max_seats)
    form = CutForm(posted(request), partial(_tonights_top, season), min(largest, MOST_FINALISTS))
    context = {
        "form": form,
        "season": season,
        "title": gettext("Finish tonight with a cut"),
        "lead": gettext(
            "The best of tonight's standings play for the night. These tables give no points. "
            "Whoever has left or sits out is passed over."
        ),
        "button": gettext("Seat the cut"),
        "back": reverse("tonight", args=[slug]),
        "below": "league/parts/night_standings.html",
        "night_standings": named_standings(tables),
    }
    seated = seat_from(request, form, season, ends_night=True)
    return seated or form_page(request, "organize/form.html", context)
