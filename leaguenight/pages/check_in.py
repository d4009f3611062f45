"""Ticking off who has come."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from brackets import weekly
from league.actions import nights, partners, players
from league.errors import Refused
from league.history import events, phrases
from league.models import Player, Season
from league.rules import names
from league.tonight import check_ins, presence
from league.web import picking
from league.web.access import open_season, scorekeeper_page, who
from league.web.cache import any_write, cached_page
from league.web.forms import SavingForm, refusals_on
from league.web.picking import LISTED_WHOLE, search_in
from league.web.responses import form_page, is_htmx, page_or_part
from league.web.saving import saving
from leaguenight import tonight

STATES = {"here": "here", "out": "sitting out", "away": "away"}


class NewcomerForm(SavingForm):
    name = forms.CharField(label=_("A newcomer's name"), max_length=names.MAX_LENGTH)


def _counts(sits_out: dict[int, bool]) -> dict[str, Any]:
    return {"here": sits_out, "sitting_out": {player for player, out in sits_out.items() if out}}


def _tap(request: HttpRequest, season: Season, button: str) -> HttpResponse:
    state = STATES[button]
    with saving(request) as done:
        if not (player := Player.listed().filter(pk=request.POST[button][:18]).first()):
            raise Refused(gettext("This player has been merged or deleted. Reload the list."))
        nights.check_in(season, player, state, by=who(request))
        if not is_htmx(request) or "name" in request.POST:
            said = phrases.read(events.presence[state](player=player.mention()))
            return done(f"{said}.", "check_in", season.slug)
        done("", "check_in", season.slug)
    # A tap is answered at once, without waiting for the whole of tonight to be read again.
    sits_out = dict(check_ins().filter(season=season).values_list("player", "sits_out"))
    context = {"player": player, "alone": True, **_counts(sits_out)}
    return render(request, "organize/check_in.html#row", context)


def _everyone(season: Season) -> list[Player]:
    """The season's own players or, while it has none, all who are on the list."""
    listed = picking.choosable(season).filter(is_anonymous=False)
    return list(listed.filter(season.players_filter()) or listed)


def _tick_everyone(request: HttpRequest, season: Season) -> HttpResponse:
    """Whoever sits out goes on sitting out."""
    with saving(request) as done:
        here = set(check_ins().filter(season=season).values_list("player", flat=True))
        coming = [player for player in _everyone(season) if player.pk not in here]
        for player in coming:
            nights.check_in(season, player, "here", by=who(request))
        count = len(here) + len(coming)
        said = ngettext("%(count)s player is here.", "%(count)s players are here.", count)
        return done(said % {"count": count}, "check_in", season.slug)


def _untick_everyone(request: HttpRequest, season: Season) -> HttpResponse:
    with saving(request) as done:
        for ticked in check_ins().filter(season=season).select_related("player"):
            nights.check_in(season, ticked.player, "away", by=who(request))
        return done(gettext("Nobody is checked in now."), "check_in", season.slug)


def _together(request: HttpRequest, season: Season) -> HttpResponse:
    with saving(request) as done:
        chosen = picking.ids(request.POST.getlist("partner"))
        side = list(Player.listed().filter(pk__in=chosen))
        partners.check_in_together(season, side, by=who(request))
        said = phrases.read(events.fixed_partners(players=[player.mention() for player in side]))
        return done(f"{said}.", "check_in", season.slug)


def _as_last_time(request: HttpRequest, season: Season) -> HttpResponse:
    with saving(request) as done:
        if not partners.pair_as_last_time(season, by=who(request)):
            done.warn(gettext("No more of last time's partners are both here."))
        return done("", "check_in", season.slug)


def _split_up(request: HttpRequest, season: Season) -> HttpResponse:
    with saving(request) as done:
        partners.split_up(season, *picking.ids(request.POST["split"].split()), by=who(request))
        return done(gettext("They are no longer fixed partners."), "check_in", season.slug)


def lookalikes(request: HttpRequest, season: Season, name: str) -> list[Player]:
    """Those whom a new name may be a slip for, unless the scorekeeper has said that it is not."""
    if request.POST.get("new") == name or Player.objects.filter(key=names.key(name)).exists():
        return []
    known = dict(picking.choosable(season).values_list("name", "id"))
    # Only a few are offered, so the likeliest are tried first.
    turn = {pk: turn for turn, pk in enumerate(picking.likeliest(season, LISTED_WHOLE))}
    in_turn = sorted(known, key=lambda other: turn.get(known[other], len(turn)))
    alike = names.Lookalikes(in_turn).of(name)
    return sorted(Player.objects.filter(name__in=alike), key=lambda p: alike.index(p.name))


def _add(request: HttpRequest, season: Season, name: str) -> str:
    """Checks a typed name in, and says who that turned out to be."""
    is_known = Player.objects.filter(key=names.key(name)).exists()
    [player] = players.find_or_add([name], by=who(request))
    if presence(season, player.pk) != "away":
        message = _(
            "A %(name)s is already checked in. If this is someone else, add an initial or a "
            "nickname."
        )
        raise Refused(message % {"name": player})
    nights.check_in(season, player, "here", by=who(request))
    if not is_known:
        return _("%(name)s is here.") % {"name": player}
    return _(
        "%(name)s is here: the one who was in the league already. If this is someone else, untick "
        "the name and add it again with an initial."
    ) % {"name": player}


def _context(request: HttpRequest, season: Season, form: NewcomerForm) -> dict[str, Any]:
    # On a first night, one newcomer follows another.
    form.fields["name"].widget.attrs["autofocus"] = "added" in request.GET
    picker = picking.of_season(season, search_in(request))
    plan = tonight.current().plans[season.pk]
    return {
        "season": season,
        "form": form,
        "plan": plan,
        "weekly": weekly.weeklies_of(plan),
        **_counts(plan.sits_out),
        "sides": [plan.by_name(side) for side in plan.sides],
        "in_a_side": range(season.side_size),
        "had_sides": season.side_size > 1 and bool(partners.last_sides(season)),
        "picker": picker,
        "players": picker.players,
    }


@cached_page(any_write, reads=["q", "added"])  # For its 304s. A signed-in page is never kept.
def _list(request: HttpRequest, season: Season) -> HttpResponse:
    """The page or, for a poll or a search, its list."""
    context = _context(request, season, NewcomerForm())
    return page_or_part(request, "organize/check_in.html", "list", context)


@scorekeeper_page
def check_in(request: HttpRequest, slug: str) -> HttpResponse:
    season = open_season(request, slug)
    if request.method != "POST":
        return _list(request, season=season)
    answers = {
        "everyone": _tick_everyone,
        "nobody": _untick_everyone,
        "together": _together,
        "as_last_time": _as_last_time,
        "split": _split_up,
    }
    for button, answer in answers.items():
        if button in request.POST:
            return answer(request, season)
    for button in STATES:
        if request.POST.get(button, "").isdecimal():
            return _tap(request, season, button)

    form, alike = NewcomerForm(request.POST), []
    if form.is_valid():
        name = form.cleaned_data["name"]
        if not (alike := lookalikes(request, season, name)):
            with refusals_on(form), saving(request, form) as done:
                return done(_add(request, season, name), f"{request.path}?added")
    context = _context(request, season, form) | {"alike": alike}
    return form_page(request, "organize/check_in.html", context)
