"""A season's end: closing it, and its final table."""

import hashlib
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from league.actions import seasons, table_checks
from league.errors import Refused
from league.ledger import standings
from league.models import Season
from league.rules.scoring import FEWEST_SEATS
from league.views.organize.seasons import USUAL_PLAYOFF
from league.web.access import organizer_page, season_or_404, who
from league.web.fields import QualifiersForm, posted
from league.web.forms import refusals_on
from league.web.responses import form_page
from league.web.saving import saving


def _version_of_the_top(season: Season) -> str:
    cut = standings.playoff_cut(season, table_checks.MOST_FINALISTS)
    order = [line.player_id for line in cut.through + cut.level]
    return hashlib.sha256(repr(order).encode()).hexdigest()[:16]


class FinalTableForm(QualifiersForm):
    size = forms.IntegerField(
        label=_("Seats"), min_value=FEWEST_SEATS, max_value=table_checks.MOST_FINALISTS
    )
    field_order = ["size"]

    def __init__(self, data: Any, season: Season, size: int) -> None:
        super().__init__(data, initial={"size": size, "version": _version_of_the_top(season)})
        self.season = season
        self.offer_choice(season, self["size"].value())

    def require_current(self) -> None:
        if self.cleaned_data["version"] != _version_of_the_top(self.season):
            raise Refused(
                gettext("The standings have changed since this page was drawn. Reload it.")
            )


@organizer_page
def end(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    size = season.playoff_size or USUAL_PLAYOFF
    form = FinalTableForm(posted(request), season, min(size, season.max_seats))
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            seats, chosen = form.cleaned_data["size"], form.cleaned_data.get("chosen", [])
            seasons.seat_final_table(season, seats, chosen, by=who(request))
            return done(gettext("The final table is seated."), "tonight", slug)
    final = table_checks.final_of(season)
    finalists = {seat.player_id: seat.player.name for seat in final.seats} if final else {}
    context = {
        "season": season,
        "form": form,
        "cut": standings.settled_cut(season, size, with_private=True),
        "unfinished": seasons.unfinished(season),
        "being_played": seasons.still_being_played(season),
        "final": final,
        "notice": seasons.qualifying_notice(season, finalists),
    }
    return form_page(request, "organize/end.html", context)


@organizer_page
@require_POST
def close(request: HttpRequest, slug: str, reopen: bool = False) -> HttpResponse:
    season = season_or_404(request, slug)
    with saving(request) as done:
        seasons.set_closed(season, not reopen, by=who(request))
        message = _("%(season)s is open again.") if reopen else _("%(season)s is closed.")
        return done(message % {"season": season}, "season_end", slug)
