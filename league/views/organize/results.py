"""Entering, correcting, voiding and restoring a table."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from league import names
from league.actions import nights, tables
from league.errors import Refused
from league.models import Result, Season, Table
from league.saving import SavingForm, refusals_on
from league.views.access import organizer_page, scorekeeper_page, season_or_404, who
from league.views.organize.forms import MomentField, posted
from league.views.organize.previews import with_preview
from league.views.responses import done, form_page, is_htmx


class ResultForm(SavingForm):
    """A `place-ID` input for each player. A seated player needs a place, or to be in `off`."""

    played_at = MomentField(label="Played at", help_text="Empty means right now.")
    version = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, season: Season, table: Table | None) -> None:
        super().__init__(
            None if data is None else data.copy(),
            initial={"version": table.version if table else ""},
        )
        self.seats = table.seats if table else []
        seated = {seat.player_id for seat in self.seats}
        self.others = [player for player in nights.at_hand(season) if player.pk not in seated]
        if table:
            self.fields["played_at"].initial = table.played_at
            self.fields["played_at"].help_text = "Tables with the same time are one round."

    def rows(self) -> list[dict[str, Any]]:
        off = self.data.getlist("off") if self.is_bound else []  # type: ignore[attr-defined]
        people = [(seat.player, seat.place, True) for seat in self.seats]
        people += [(player, None, False) for player in self.others]
        return [
            {
                "player": player,
                "place": self.data.get(f"place-{player.pk}", "") if self.is_bound else place or "",
                "seated": seated,
                "off": str(player.pk) in off,
            }
            for player, place, seated in people
        ]

    def clean(self) -> dict[str, Any]:
        rows = [row for row in self.rows() if not row["off"] and (row["place"] or row["seated"])]
        if missing := [row["player"] for row in rows if not row["place"]]:
            raise forms.ValidationError(f"Give a place to {names.listed(missing)}.")
        if not rows:
            raise forms.ValidationError("Tap the players, in the order that they finished.")
        place = forms.IntegerField(
            min_value=1,
            max_value=999,
            error_messages=dict.fromkeys(
                ["invalid", "min_value", "max_value"], "A place is a whole number from 1."
            ),
        )
        return self.cleaned_data | {
            "places": {r["player"].pk: place.clean(r["place"]) for r in rows}
        }


def _save(request: HttpRequest, form: ResultForm, season: Season, table: Table | None) -> Table:
    entered = form.cleaned_data
    facts = entered["played_at"], entered["places"]
    if table:
        return tables.report(table, *facts, entered["version"], by=who(request))
    return tables.enter(season, *facts, entered["token"], by=who(request))


def _preview(
    request: HttpRequest, form: ResultForm, season: Season, table: Table | None
) -> dict[str, Any]:
    def saved_seats() -> list[Result]:
        return Table.objects.get(pk=_save(request, form, season, table).pk).seats

    if not form.is_valid():
        return {"hint": " ".join(str(text) for texts in form.errors.values() for text in texts)}
    try:
        seats, moves = tables.rehearse([season], saved_seats)
    except Refused as refusal:
        return {"hint": str(refusal)}
    return {"paid": seats, "moves": moves}


@scorekeeper_page
def result(request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
    season = season_or_404(request, slug)
    table = get_object_or_404(season.seated_tables(), pk=pk) if pk else None
    if not (table and table.is_final):
        season.require_open()
    form = ResultForm(posted(request), season, table)
    context = {"season": season, "table": table, "form": form}
    if "preview" in request.POST:
        context |= _preview(request, form, season, table)
        if is_htmx(request):
            return render(request, "organize/result.html#preview", context)
    elif form.is_bound:
        is_stale = table and form.data.get("version") != table.version
        if table and is_stale and not form.is_valid():
            form.add_error(None, str(tables.ChangedMeanwhile(table)))
        if form.is_valid():
            with refusals_on(form):
                saved = _save(request, form, season, table)
                message = f"Saved {saved}: {', '.join(map(str, saved.seats))}."
                return done(request, message, "tonight", slug)
        # The other person's change has now been shown, so saving again is a choice.
        if is_stale:
            form.add_error(None, "Your places are below. Save again only to replace theirs.")
        form.data["version"] = table.version if table else ""  # type: ignore[index]
    return form_page(request, "organize/result.html", context)


@organizer_page
def void(request: HttpRequest, slug: str, pk: int, restore: bool = False) -> HttpResponse:
    season = season_or_404(request, slug)
    table = get_object_or_404(season.seated_tables(), pk=pk)
    verb = "Restore" if restore else "Void"
    outcome = (
        "A restored table is no longer void, and the season is worked out again."
        if restore
        else "A void table gives no points, and can be restored."
    )
    return with_preview(
        request,
        SavingForm(posted(request)),
        lambda: tables.set_void(table, not restore, by=who(request)),
        lambda: [season],
        success=f"{table} is {'restored' if restore else 'void'}.",
        title=f"{verb} {table}",
        lead=f"{', '.join(map(str, table.seats))}. {outcome}",
        button=f"{verb} it",
        back=reverse("tonight", args=[slug]),
    )
