"""The night's own page, check-in and seating."""

from random import Random
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from league import names, scoring, seating
from league.actions import nights, players
from league.actions.nights import Night
from league.errors import Refused
from league.models import Player, writing
from league.saving import SavingForm, refusals_on
from league.views.access import scorekeeper_page, season_or_404, who
from league.views.caching import public_page
from league.views.organize.forms import posted
from league.views.responses import done, form_page, is_htmx, page_or_part
from league.views.tables import rounds

STATES = {"here": "here", "out": "sitting out", "away": "away"}


def _changes(night: Night, proposal: nights.Rearrangement) -> list[str]:
    titles = [table.title for table in proposal.tables]
    titles += [f"new table {number}" for number in range(len(titles) + 1, len(proposal.after) + 1)]
    was, now = (
        {player: title for title, table in zip(titles, tables, strict=False) for player in table}
        for tables in (proposal.before, proposal.after)
    )
    said = []
    for player in was | now:
        name = night.name_of[player]
        if player not in now:
            said.append(f"{name} leaves {was[player]}.")
        elif player not in was:
            said.append(f"{name} joins {now[player]}.")
        elif was[player] != now[player]:
            said.append(f"{name} moves from {was[player]} to {now[player]}.")
    return said


@scorekeeper_page
@public_page  # For its 304s. A signed-in page is never kept.
def tonight(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    night = Night(season)
    proposal = night.rearrangement()
    swappable = [player for table in night.seated for player in table] + night.unseated
    context = {
        "season": season,
        "night": night,
        "rounds": rounds(night.tables)[::-1],
        "proposal": proposal,
        "changes": _changes(night, proposal) if proposal else [],
        "waiting": [night.name_of[player] for player in night.unseated],
        "resting": sorted(night.name_of[player] for player in night.sitting_out),
        "swappable": sorted((night.name_of[player], player) for player in swappable),
    }
    return page_or_part(request, "organize/tonight.html", "tonight", context)


class SwapForm(SavingForm):
    one, other, version = forms.IntegerField(), forms.IntegerField(), forms.CharField()


@scorekeeper_page
@require_POST
def change_seats(request: HttpRequest, slug: str) -> HttpResponse:
    season, swap = season_or_404(request, slug), SwapForm(request.POST)
    if "one" not in request.POST:
        nights.rearrange(season, request.POST.get("version", ""), by=who(request))
    elif swap.is_valid():
        nights.swap(season, **swap.cleaned_data, by=who(request))
    else:
        raise Refused("Choose two players to swap.")
    return done(request, "The seats are changed.", "tonight", slug)


class NewcomerForm(SavingForm):
    name = forms.CharField(label="A newcomer's name", max_length=names.MAX_LENGTH)


@scorekeeper_page
def check_in(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    button = next((name for name in STATES if request.POST.get(name, "").isdecimal()), None)
    if button:
        player = get_object_or_404(Player.listed(), pk=request.POST[button][:18])
        nights.check_in(season, player, STATES[button], by=who(request))
        if not is_htmx(request) or "name" in request.POST:
            return done(request, f"{player} is {STATES[button]}.", "check_in", slug)
        context: dict[str, Any] = {"player": player, "night": Night(season), "alone": True}
        return render(request, "organize/check_in.html#row", context)

    form, alike = NewcomerForm(posted(request)), []
    # On a first night, one newcomer follows another.
    form.fields["name"].widget.attrs["autofocus"] = "added" in request.GET
    if form.is_valid():
        name, known = form.cleaned_data["name"], Player.by_key()
        if names.key(name) not in known and request.POST.get("new") != name:
            theirs = names.Lookalikes(p.name for p in nights.at_hand(season)).of(name)
            alike = [known[names.key(other)] for other in theirs]
        if not alike:
            with refusals_on(form), writing():
                [player] = players.find_or_add([name], by=who(request))
                nights.check_in(season, player, "here", by=who(request))
                return done(request, f"{player} is here.", f"{request.path}?added")
    context = {
        "season": season,
        "form": form,
        "alike": alike,
        "night": Night(season),
        "players": nights.at_hand(season),
    }
    return form_page(request, "organize/check_in.html", context)


class SeatingForm(SavingForm):
    split = forms.TypedChoiceField(label="Tables", coerce=int, widget=forms.RadioSelect)
    method = forms.ChoiceField(label="Seat them", choices=nights.METHODS, widget=forms.RadioSelect)
    layout = forms.RegexField(
        r"^[0-9]{1,18}([,;][0-9]{1,18})*$", widget=forms.HiddenInput, required=False
    )


def _split_label(sizes: list[int]) -> str:
    if len(sizes) <= 6:
        return "+".join(map(str, sizes))
    return " and ".join(f"{sizes.count(size)} of {size}" for size in dict.fromkeys(sizes))


@scorekeeper_page
def seat(request: HttpRequest, slug: str) -> HttpResponse:
    season = season_or_404(request, slug)
    season.require_open()
    night, rules = Night(season), season.rules
    splits = {len(s): s for s in seating.splits(seating.most_seated(len(night.free), rules), rules)}
    form = SeatingForm(posted(request))
    form.fields["split"].choices = [(count, _split_label(sizes)) for count, sizes in splits.items()]  # type: ignore[attr-defined]
    form.is_valid()
    entered = getattr(form, "cleaned_data", {})
    tables = [[int(p) for p in t.split(",")] for t in entered.get("layout", "").split(";") if t]
    refusal = ""
    if "confirm" in request.POST and "token" in entered:
        try:
            nights.open_round(season, tables, entered["token"], by=who(request))
            return done(request, "The round is seated.", "tonight", slug)
        except Refused as error:
            refusal = str(error)

    usual = len(night.free) * 2 / (rules.min_seats + rules.max_seats)
    count = entered.get("split") or min(splits, key=lambda count: abs(count - usual), default=0)
    method = entered.get("method", "balanced")
    picked = [int(p) for p in request.POST.getlist("pick") if p in map(str, night.free)]
    if (
        len(picked) == 2
        and tables
        and not refusal
        and {p for t in tables for p in t} <= set(night.free)
    ):
        tables = seating.swapped(tables, *picked)
    else:
        tables = night.propose(splits[count], method, Random()) if splits else []

    shown = SeatingForm(
        initial={
            "split": count,
            "method": method,
            "layout": ";".join(",".join(map(str, t)) for t in tables),
        }
    )
    shown.fields["split"] = form.fields["split"]

    def people(ids: list[int]) -> list[tuple[int, str, int | None]]:
        return [(player, night.name_of[player], night.board.rank(player)) for player in ids]

    seated = {player for table in tables for player in table}
    context = {
        "season": season,
        "night": night,
        "form": shown,
        "refusal": refusal,
        "tables": [
            (people(table), scoring.price(rules, night.board, table).stake) for table in tables
        ],
        "bench": people([player for player in night.free if player not in seated]),
    }
    return page_or_part(request, "organize/seating.html", "form", context, 422 if refusal else 200)
