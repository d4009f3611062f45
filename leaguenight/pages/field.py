"""A night as one field: the draw, the list of who is still in, and every tap on it."""

from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from league.actions import field as actions
from league.actions import players
from league.errors import Refused
from league.history import field_events, phrases
from league.models import Field, Player
from league.models.rows import Person, field_row, row_of
from league.rules import names
from league.rules.field import Kind, Play, Step
from league.tonight import plan_of
from league.views.cards import cards
from league.web import picking
from league.web.access import scorekeeper_page, season_or_404, who
from league.web.cache import any_write, cached_page
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.picking import search_in
from league.web.responses import form_page, is_htmx, page_or_part
from league.web.saving import Gone, saving
from leaguenight import tonight
from leaguenight.pages.check_in import NewcomerForm, lookalikes
from leaguenight.pages.night import needs

TAPS_LISTED = 30


class Tapped(NamedTuple):
    step: Step  # Its first.
    words: str


def _field(request: HttpRequest, slug: str, pk: int) -> Field:
    field: Field | None = season_or_404(request, slug).fields.filter(pk=pk).first()
    if not field:
        raise Gone(_("That field has been deleted."), reverse("tonight", args=[slug]))
    return field


def _number(sent: str) -> int:
    if not (found := picking.ids([sent])):
        raise Refused(_("That tap was not understood. Reload the page, and tap again."))
    return found[0]


def _pair(sent: str) -> tuple[int, int]:
    one, _dot, other = sent.partition(".")
    return _number(one), _number(other)


@scorekeeper_page
def draw(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    season.require_open()
    form = SavingForm(posted(request), initial={"version": actions.draw_version(season)})
    chosen = picking.ids(request.POST.getlist("player"))
    listed = set(picking.ids(request.POST.get("listed", "").split()))
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            if listed and set(plan_of(season).free) - listed:
                raise Refused(_("Someone else has changed the check-in. Look at the names again."))
            field = actions.draw(season, chosen, form.cleaned_data["version"], by=who(request))
            return done(_("The seats are drawn."), field)
    plan = plan_of(season)
    free = plan.by_name(plan.free)
    context = {
        "season": season,
        "form": form,
        "people": [(pk, name, pk in chosen or pk not in listed) for pk, name in free],
    }
    return form_page(request, "organize/field_draw.html", context)


def _latest_taps(play: Play, people: dict[int, Person]) -> list[Tapped]:
    mentions = {pk: player.mention() for pk, player in people.items()}
    firsts = {step.number: step for step in reversed(play.steps) if step.kind != Kind.DRAW}
    return [
        Tapped(step, phrases.read(field_events.of_tap(play.steps, step.number, mentions)))
        for step in list(firsts.values())[:TAPS_LISTED]
    ]


def _suspects(play: Play, step: Step, people: dict[int, Person]) -> tuple[list[Person], ...]:
    """Who could have made a knockout: those at its table, and the others."""
    chairs = play.before(step.number).chairs
    table = chairs.pop(step.player).table
    everyone = sorted((people[pk] for pk in chairs), key=lambda player: names.bare(player.name))
    near = [player for player in everyone if chairs[player.pk].table == table]
    return near, [player for player in everyone if chairs[player.pk].table != table]


def _list(field: Field) -> dict[str, Any]:
    row = field_row(field)
    play, people, season = row.play, row.people, field.season
    advice, taps = field.advice(play), _latest_taps(play, people)
    is_corrected = actions.is_corrected(field, play)
    context = {
        "season": season,
        "field": field,
        "shown": row,
        "card": cards(season, [row_of(field.result)])[0] if field.result else None,
        "is_corrected": is_corrected,
        "multiplier": season.multiplier_on(field.night) if season.point_system.multiplies else 1,
        "can_mend": not (season.is_closed or field.is_abandoned or is_corrected),
        "can_tap": field.is_running and not season.is_closed,
        "broken": advice.broken,
        "moves": [(people[move.player], move) for move in advice.moves],
        "moves_version": actions.moves_version(advice),
        "taps": taps,
        **needs(tonight.current(), season),
    }
    if taps and taps[0].step.kind == Kind.OUT and not taps[0].step.by and season.uses_knockouts:
        context["suspects"] = _suspects(play, taps[0].step, people)[0]
    return context


@scorekeeper_page
@cached_page(any_write)  # For its 304s. A signed-in page is never kept.
def still_in(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    return page_or_part(request, "organize/field.html", "list", _list(_field(request, slug, pk)))


def _credit(field: Field, number: int, knocker: int, by: str) -> None:
    """For a knockout that was shown as nobody's."""
    step = next((step for step in field.play().steps if step.number == number), None)
    if step and step.by not in (None, knocker):
        raise Refused(_("Someone else has just said who made that knockout."))
    actions.amend(field, number, by=by, knocked_out_by=knocker, is_tied=bool(step and step.tied_to))


def _act(request: HttpRequest, field: Field) -> None:
    sent, by = request.POST, who(request)
    if "out" in sent:
        actions.put_out(field, *_pair(sent["out"]), by=by)
    elif "again" in sent:
        actions.re_enter(field, *_pair(sent["again"]), by=by)
    elif "credit" in sent:
        _credit(field, *_pair(sent["credit"]), by)
    elif "move" in sent:
        actions.balance(field, sent["move"], by=by)
    elif "abandon" in sent or "resume" in sent:
        actions.set_abandoned(field, "abandon" in sent, by=by)
    else:
        actions.undo(field, _number(sent.get("undo", "")), by=by)


@scorekeeper_page
def tap(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """The list is answered in place, so that the scorekeeper does not lose their place in it."""
    field, refusal = _field(request, slug, pk), ""
    if request.method == "POST":
        try:
            with saving(request) as done:
                _act(request, field)
                answer = done("", field)
            if not is_htmx(request):
                return answer
        except Refused as refused:
            refusal = str(refused)
    context = _list(_field(request, slug, pk)) | {"refusal": refusal}
    return page_or_part(request, "organize/field.html", "list", context, 422 if refusal else 200)


class KnockoutForm(SavingForm):
    by = forms.IntegerField(required=False)
    is_tied = forms.BooleanField(required=False)


@scorekeeper_page
def knockout(request: HttpRequest, slug: str, pk: int, number: int) -> HttpResponse:
    field = _field(request, slug, pk)
    row = field_row(field)
    play, people = row.play, row.people
    step = next((exit.step for exit in play.exits if exit.step.number == number), None)
    if not step:
        raise Gone(_("That tap has already been undone."), field.get_absolute_url())
    form = KnockoutForm(posted(request), initial={"version": actions.knockout_version(step)})
    if form.is_valid():
        entered = form.cleaned_data
        with refusals_on(form), saving(request, form) as done:
            actions.amend(
                field,
                number,
                entered["version"],
                by=who(request),
                knocked_out_by=entered["by"],
                is_tied=entered["is_tied"],
            )
            return done(_("The knockout is saved."), field)
    near, far = _suspects(play, step, people)
    earlier = play.before(number).exits
    context = {
        "season": field.season,
        "field": field,
        "form": form,
        "step": step,
        "player": people[step.player],
        "near": near,
        "far": far,
        "previous": people[earlier[-1].step.player] if earlier else None,
    }
    return form_page(request, "organize/field_knockout.html", context)


def _enter(request: HttpRequest, field: Field, player: Player) -> str:
    chair = actions.enter_late(field, player, by=who(request))
    said = _("%(name)s has table %(table)s, seat %(seat)s.")
    return said % {"name": player, "table": chair.table, "seat": chair.seat}


@scorekeeper_page
def late(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    field = _field(request, slug, pk)
    season, alike = field.season, []
    if "player" in request.POST:
        with saving(request) as done:
            if not (known := Player.listed().filter(pk=_number(request.POST["player"])).first()):
                raise Refused(_("This player has been merged or deleted. Reload the list."))
            return done(_enter(request, field, known), field)

    form = NewcomerForm(posted(request))
    if form.is_valid():
        name = form.cleaned_data["name"]
        if not (alike := lookalikes(request, season, name)):
            with refusals_on(form), saving(request, form) as done:
                [added] = players.find_or_add([name], by=who(request))
                return done(_enter(request, field, added), field)
    picker = picking.of_season(season, search_in(request))
    entered, here = field.players(), plan_of(season).sits_out
    others = [player for player in picker.players if player.pk not in entered]
    context = {
        "season": season,
        "field": field,
        "form": form,
        "alike": alike,
        "picker": picker,
        "here": here,
        "players": sorted(others, key=lambda player: player.pk not in here),
    }
    if request.method == "GET":  # A search takes its list from the whole page.
        return render(request, "organize/field_late.html", context)
    return form_page(request, "organize/field_late.html", context)
