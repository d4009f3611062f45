"""The organizer's tabs of a season, beside Tonight: its results, its end and its settings."""

from copy import copy
from functools import partial
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from brackets.hiding import HidesBrackets
from league.actions import seasons, table_checks
from league.ledger import standings
from league.models import RULE_NAMES, Season
from league.models.rows import row_of
from league.models.season import OF_RATING
from league.views.cards import cards
from league.views.nights import cuts_among
from league.views.organize.cuts import CutForm, seat_from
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
from league.web.fields import posted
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


@organizer_page
def end(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    size = season.playoff_size or USUAL_PLAYOFF
    form = CutForm(
        posted(request), partial(standings.playoff_cut, season), min(size, season.max_seats)
    )
    if seated := seat_from(request, form, season):
        return seated
    final = table_checks.finals_of(season).last()
    finalists = table_checks.players_of_its_cut(final) if final else {}
    final_rows = [row_of(final)] if final else []
    playoffs = list(season.brackets.all())
    context = {
        "season": season,
        "state": organize.season_state(season),
        "form": form,
        "playoffs": playoffs,
        "cut": standings.shown_cut(season, size, [playoff.qualifiers for playoff in playoffs]),
        "unfinished": seasons.unfinished(season),
        "being_played": seasons.still_being_played(season),
        "final": cards(season, final_rows)[0] if final else None,
        "cuts": cuts_among(final_rows),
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
        others = Season.objects.filter(rating="", is_demo=season.is_demo).exclude(pk=season.pk)
        self.unrated = others.order_by("id")
        if count := others.count():
            label = ngettext(
                "Also count the %(count)s other season that has no rating",
                "Also count the %(count)s other seasons that have no rating",
                count,
            )
            self.fields["rate_others"] = forms.BooleanField(
                label=label % {"count": count}, required=False
            )

    def rating_fields(self) -> list[forms.BoundField]:
        name, *limits = super().rating_fields()
        return [name, *([self["rate_others"]] if "rate_others" in self.fields else []), *limits]

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("rate_others") and self.cleaned_data.get("rating") == "":
            self.add_error("rating", self.fields["rating"].error_messages["required"])

    def rate_others_if_asked(self, *, by: str) -> None:
        """A club's history may be twenty seasons. Call under the write lock."""
        if self.cleaned_data.get("rate_others"):
            for other in self.unrated.all():
                for rule in OF_RATING:
                    setattr(other, rule, getattr(self.instance, rule))
                seasons.change(other, OF_RATING, by=by)


@organizer_page
def settings(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    as_saved = copy(season)  # Checking the form puts what was typed on the season.
    form = SettingsForm(posted(request), season)
    if part := part_asked_for(request, form):
        return part

    def change() -> None:
        form.hide_brackets_if_asked(by=who(request))
        form.rate_others_if_asked(by=who(request))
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
