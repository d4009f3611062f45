"""Entering, correcting, voiding and restoring a table, and points added or removed by hand."""

from dataclasses import replace
from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy
from django.utils.translation import gettext_lazy as _

from league.actions import preview, round_checks, tables
from league.actions.adjustments import adjust, cancel_adjustment
from league.actions.conflicts import DeletedMeanwhile
from league.errors import Refused
from league.models import Player, Receipt, Season, Table, role_of
from league.models.moments import this_night
from league.models.table import Occasion
from league.rules import names
from league.views import explaining
from league.views.organize.result_form import ResultForm
from league.web import picking
from league.web.access import organizer_page, scorekeeper_page, season_or_404, who
from league.web.fields import MomentField, TypedNumberField, posted
from league.web.forms import SavingForm, refusals_on
from league.web.picking import SearchesPlayers, choosable, likeliest, search_in
from league.web.previews import with_preview
from league.web.responses import form_page, is_htmx, paged
from league.web.saving import Gone, saving, what_was_saved


def _gone(season: Season) -> Gone:
    return Gone(gettext("That table has been deleted."), reverse("tonight", args=[season.slug]))


def _write_to(same_as: str, form: ResultForm, by: str) -> Table:
    """Gives a new result to the table that it turned out to be: `same_as` is its id and version."""
    pk, _space, version = same_as.partition(" ")
    if not (table := form.season.tables.filter(pk__in=picking.ids([pk])).first()):
        raise DeletedMeanwhile(Table())
    entered = form.cleaned_data
    typed = {name: entered[name] for name in Occasion._fields if entered[name] not in (None, "")}
    return tables.report(
        table,
        table.played_at,
        entered["places"],
        version,
        by=by,
        details=entered["details"],
        occasion=table.occasion._replace(**typed),
        confirm=form.confirmed,
    )


def _write(request: HttpRequest, form: ResultForm) -> Table:
    entered = form.cleaned_data
    played_at, places = entered["played_at"], entered["places"]
    more = {"details": entered["details"], "occasion": entered["occasion"], "by": who(request)}
    more["confirm"] = form.confirmed
    if same_as := request.POST.get("same_as"):
        return _write_to(same_as, form, who(request))
    if not form.table:
        more["since"] = entered["since"]
        return tables.enter(form.season, played_at, places, entered["token"], **more)
    organizes = role_of(request.user).organizes
    return tables.report(
        form.table, played_at, places, entered["version"], may_change_finalists=organizes, **more
    )


def _check(request: HttpRequest, form: ResultForm) -> tables.CheckedResult:
    entered = form.cleaned_data
    played_at, places = entered["played_at"], entered["places"]
    more = {"details": entered["details"], "occasion": entered["occasion"]}
    if not form.table:
        return tables.check_entry(form.season, played_at, places, entered["token"], **more)
    organizes = role_of(request.user).organizes
    return tables.check_report(form.table, played_at, places, entered["version"], organizes, **more)


def _beyond_the_pay(season: Season, foreseen: preview.Preview) -> dict[str, Any]:
    """If the totals change by just what the table pays, only the ranks are left to show."""
    effects, pays = foreseen.effects, explaining.of(season).paid
    paid = {seat.player_id: pays(seat) or 0 for seat in foreseen.seats}
    [moves] = effects.moves.values()
    changes = {move.after.player_id: move.change for move in moves}
    if any(paid.get(player, 0) != changes.get(player, 0) for player in paid | changes):
        return {"effects": effects}
    reranked = [move for move in moves if move.before.rank != move.after.rank]
    shown = replace(effects, moves={season: reranked} if reranked else {})
    return {"effects": shown, "ranks_only": True}


def _preview(request: HttpRequest, form: ResultForm) -> dict[str, Any]:
    if not form.is_valid():
        return {"hint": " ".join(str(text) for texts in form.errors.values() for text in texts)}
    try:
        foreseen = preview.of_result(lambda: _check(request, form))
    except Refused as refusal:
        return {"hint": str(refusal)}
    return {
        "paid": foreseen.seats,
        "warnings": foreseen.warnings,
        "amounts": foreseen.amounts,
        **_beyond_the_pay(form.season, foreseen),
    }


def _require_as_previewed(request: HttpRequest, form: ResultForm) -> None:
    """Call under the write lock."""
    if "same_as" in request.POST or not (previewed := request.POST.get("previewed")):
        return
    checked = _check(request, form)
    if not checked.is_stored and preview.of_result(lambda: checked).amounts != previewed:
        raise Refused(
            gettext(
                "Another result has changed what this one pays, so nothing was saved. "
                "Look at the points again, and then save."
            )
        )


def _save(request: HttpRequest, form: ResultForm) -> HttpResponse | None:
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            _require_as_previewed(request, form)
            table = _write(request, form)
            done.warn(round_checks.doubled_in_round(table))
            if table.status == Table.Status.VOID:
                done.warn(table.why_it_does_not_count)
            seats = table.in_short()
            message = gettext("Saved %(table)s: %(seats)s.") % {"table": table, "seats": seats}
            return done(message, "tonight", form.season.slug, link=table.get_absolute_url())
    elif form.table:
        # Other seats than those that it showed may be why the form is incomplete.
        with refusals_on(form):
            tables.require_unchanged(form.table, form.cleaned_data.get("version", ""))
    return None


@scorekeeper_page
def result(request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
    season = season_or_404(request, slug)
    table = season.seated_tables().filter(pk=pk).first() if pk else None
    is_deleted = pk is not None and not table
    if is_deleted and request.method != "POST":
        raise _gone(season)
    if table:
        tables.require_editable(table)
    is_final = table.is_final if table else "was_final" in request.POST and is_deleted
    if not is_final:
        season.require_open()
    # `player` is for a draft, whose taps may be on names that are not at hand.
    form = ResultForm(
        posted(request), season, table, search_in(request), request.GET.getlist("player")
    )
    context: dict[str, Any] = {"season": season, "table": table, "form": form, "is_final": is_final}
    if "preview" in request.POST:
        context |= _preview(request, form)
        if is_htmx(request):
            return render(request, "organize/parts/result_preview.html", context)
    elif form.is_bound and not form.is_searching:
        if is_deleted:
            form.refuse(DeletedMeanwhile(Table()))
        elif response := _save(request, form):
            return response
    is_voided = isinstance(form.stale, tables.VoidedMeanwhile)
    context["may_enter_anew"] = (is_deleted or is_voided) and not is_final
    return form_page(request, "organize/result.html", context)


@scorekeeper_page
def receipt(request: HttpRequest, token: UUID) -> HttpResponse:
    """Tells a phone that has found old taps whether they were saved. Empty if they were not."""
    if not (found := Receipt.objects.filter(token=token).last()):
        return HttpResponse()
    context = {"saved": what_was_saved(found), "link": found.link}
    return render(request, "organize/already_saved.html#notice", context)


@organizer_page
def void(request: HttpRequest, slug: str, pk: int, restore: bool = False) -> HttpResponse:
    season = season_or_404(request, slug)
    if not (table := season.seated_tables().filter(pk=pk).first()):
        raise _gone(season)
    tables.require_editable(table)
    if not table.is_final:
        season.require_open()
    if restore:
        title, button = gettext("Restore %(table)s"), gettext("Restore it")
        success = gettext("%(table)s is restored.")
        outcome = gettext("A restored table is no longer void, and the season is worked out again.")
    else:
        title, button = gettext("Void %(table)s"), gettext("Void it")
        success = gettext("%(table)s is void.")
        outcome = gettext("A void table gives no points, and can be restored.")
        if table.is_final and table.semi_finals.exists():
            outcome = gettext("Its semi-finals are voided with it, and can be restored with it.")
    return with_preview(
        request,
        SavingForm(posted(request), shows=table),
        lambda: tables.set_void(table, not restore, by=who(request)),
        lambda: [season],
        success=success % {"table": table},
        title=title % {"table": table},
        lead=". ".join(filter(None, [table.in_short(), outcome])),
        button=button,
        back=reverse("tonight", args=[slug]),
    )


class MultiplierForm(SavingForm):
    multiplier = TypedNumberField(
        label=gettext_lazy("Multiplier"),
        help_text=gettext_lazy("2 for double points."),
        validators=Table._meta.get_field("multiplier").validators,
    )

    def __init__(self, data: Any, season: Season) -> None:
        self.season = season
        initial = {"multiplier": season.multiplier_on(this_night()), "version": self.shown()}
        super().__init__(data, initial=initial)

    def shown(self) -> str:
        return f"{this_night()} {self.season.multiplier_on(this_night())}"

    def require_current(self) -> None:
        if self.cleaned_data["version"] != self.shown():
            raise Refused(
                gettext("The night, or its multiplier, has changed since. Reload the page.")
            )


@scorekeeper_page
def night_multiplier(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    season.require_open()
    form = MultiplierForm(posted(request), season)

    def multiply() -> None:
        times = form.cleaned_data["multiplier"]
        tables.set_night_multiplier(season, this_night(), times, by=who(request))

    return with_preview(
        request,
        form,
        multiply,
        lambda: [season],
        success=gettext("Tonight's multiplier is saved."),
        title=gettext("Tonight's multiplier"),
        lead=gettext(
            "It holds for all of tonight's tables, fields and brackets, played or to come."
        ),
        button=gettext("Save"),
        back=reverse("tonight", args=[slug]),
    )


class AdjustmentForm(SearchesPlayers):
    picks = "player"

    player = forms.ModelChoiceField(
        Player.objects.none(), label=_("Player"), empty_label=_("Choose a player")
    )
    points = forms.DecimalField(
        label=_("Points"), max_digits=9, decimal_places=2, help_text=_("Negative for a penalty.")
    )
    reason = forms.CharField(
        label=_("Reason"), max_length=200, help_text=_("Shown on the player's public page.")
    )
    played_at = MomentField(label=_("When"), help_text=_("Empty means right now."))

    def clean_reason(self) -> str:
        if names.is_blank(reason := self.cleaned_data["reason"]):
            raise forms.ValidationError(_("Give a reason."))
        return str(reason)


@organizer_page
def adjustments(request: HttpRequest, slug: str) -> HttpResponse:
    season, form = season_or_404(request, slug), AdjustmentForm(posted(request))
    at_hand = partial(likeliest, season)
    form.offer(choosable(season), search_in(request), likeliest=at_hand)

    def action() -> None:
        facts = ("player", "points", "reason", "played_at")
        adjust(season, **{name: form.cleaned_data[name] for name in facts}, by=who(request))

    return with_preview(
        request,
        form,
        action,
        lambda: [season],
        success=gettext("The adjustment is added."),
        title=_("Adjustments"),
        lead=_("Points added or removed by hand, such as a penalty or a balance carried over."),
        locked=season.is_closed and not form.is_bound,
        button=_("Add the adjustment"),
        back=reverse("tonight", args=[slug]),
        below="organize/parts/adjustments.html",
        page=paged(request, season.adjustments.select_related("player").reverse()),
        season=season,
    )


@organizer_page
def cancel(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    season, back = season_or_404(request, slug), reverse("adjustments", args=[slug])
    season.require_open()
    if not (adjustment := season.adjustments.filter(pk=pk).first()):
        raise Gone(gettext("That adjustment has already been cancelled."), back)
    return with_preview(
        request,
        SavingForm(posted(request), shows=adjustment),
        lambda: cancel_adjustment(pk, by=who(request)),
        lambda: [season],
        success=gettext("The adjustment is cancelled."),
        title=_("Cancel an adjustment"),
        lead=adjustment.describe(),
        button=_("Cancel the adjustment"),
        back=back,
    )
