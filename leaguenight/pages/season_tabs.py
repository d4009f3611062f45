"""The organizer's tabs of a season, beside Tonight: its results, its end and its settings."""

from copy import copy
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from brackets.hiding import HidesBrackets
from league.actions import seasons, table_checks
from league.errors import Refused
from league.ledger import standings
from league.models import RULE_NAMES, Season
from league.models.rows import row_of
from league.models.versions import digest
from league.rules.scoring import FEWEST_SEATS
from league.views.cards import cards
from league.views.organize.seasons import (
    SAME,
    SETTINGS,
    Kind,
    SeasonForm,
    part_asked_for,
    settings_of,
)
from league.views.tables import page_of_cards
from league.web.access import organizer_page, scorekeeper_page, season_or_404, who
from league.web.fields import QualifiersForm, posted
from league.web.forms import refusals_on
from league.web.previews import with_preview
from league.web.responses import form_page
from league.web.saving import saving
from leaguenight.pages import organize
from leaguenight.pages.season import brackets_by_table

# Offered at the end of a season that has no playoff cut.
USUAL_PLAYOFF = 8


@scorekeeper_page
def results(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    context = page_of_cards(request, season, brackets_by_table(request, season))
    return render(
        request, "organize/results.html", context | {"state": organize.season_state(season)}
    )


def _version_of_the_top(season: Season) -> str:
    cut = standings.playoff_cut(season, table_checks.MOST_FINALISTS)
    order = [line.player_id for line in cut.through + cut.level]
    return digest(order)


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
    playoffs = list(season.brackets.all())
    context = {
        "season": season,
        "state": organize.season_state(season),
        "form": form,
        "playoffs": playoffs,
        "cut": standings.shown_cut(season, size, [playoff.qualifiers for playoff in playoffs]),
        "unfinished": seasons.unfinished(season),
        "being_played": seasons.still_being_played(season),
        "final": cards(season, [row_of(final)])[0] if final else None,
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


class SettingsForm(HidesBrackets, SeasonForm):
    def __init__(self, data: Any, season: Season) -> None:
        super().__init__(data, instance=season, shows=season)
        name, about = gettext("As it is now"), gettext("The rules that are saved.")
        self.offer_kinds(Kind(SAME, name, about, settings_of(season)))
        if season.is_closed:
            for rule in [*RULE_NAMES, "kind"]:
                self.fields[rule].disabled = True


@organizer_page
def settings(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    as_saved = copy(season)  # Checking the form puts what was typed on the season.
    form = SettingsForm(posted(request), season)
    if part := part_asked_for(request, form):
        return part

    def change() -> None:
        form.hide_brackets_if_asked(by=who(request))
        changed = [name for name in form.changed_data if name in SETTINGS]
        seasons.change(season, changed, by=who(request))

    def notes() -> list[str]:
        return seasons.stops_counting(as_saved, season)

    return with_preview(
        request,
        form,
        change,
        lambda: [season],
        success=gettext("The settings are saved."),
        notes=notes,
        fields_template="organize/parts/season_fields.html",
        frame="organize/season_tabs.html",
        season=as_saved,
        state=organize.season_state(as_saved),
        title=gettext("Settings of %(season)s") % {"season": as_saved},
        lead=_("This season is closed, so its rules cannot change.")
        if as_saved.is_closed
        else _("Changing a rule works the whole season out again, as if it had always held."),
        button=_("Save"),
        back=reverse("tonight", args=[slug]),
    )
