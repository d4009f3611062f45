"""/play/, which answers "where do I go?", and its forms that are not reports.

It is one player's own, so it is never kept. A refresh is a 304 unless that player's slice of
tonight has changed, and if only their rank has, it is sent that line alone.
"""

from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotModified
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh, retarget

from league.history import phrases
from league.models import Season
from league.models.rows import Person
from league.models.versions import digest
from league.tonight import PRESENCE
from league.views import explaining
from league.web.fields import posted
from league.web.forms import SavingForm, refusals_on
from league.web.responses import form_page, is_htmx
from league.web.saving import Gone, go_to, saving
from leaguenight import tonight
from leaguenight.play.actions import playing
from leaguenight.play.actions.phones import Visit
from leaguenight.play.phone_slice import InSeason, PhoneSlice, rank_for, slice_for
from leaguenight.play.views import joining
from leaguenight.play.views.doors import COOKIE, phone_of, player_page
from leaguenight.tonight import PhoneRow, Tonight

PART = "my-night"  # The id of its live part.


class Call(NamedTuple):
    """Somewhere to be now. A phone rings when the key is new to it."""

    key: str
    words: str


class Offer(NamedTuple):
    """A form in which they can report."""

    link: str
    is_reported: bool
    opponent: object = ""


def _call(mine: PhoneSlice) -> Call | None:
    if sitting := mine.season.sitting:
        title, field = phrases.read(sitting.title), mine.season.field
        if field and field.chair and not sitting.table:
            return Call(f"field {field.field} {field.chair.table} {field.since}", title)
        return Call(f"table {sitting.table}", title)
    for progress in mine.brackets:
        if (match := progress.match) and match.is_on:
            station = match.station.title if match.station else ""
            key = f"match {progress.bracket} {match.round} {match.version} {station}"
            return Call(key, station or _("Play %(name)s") % {"name": match.opponent})
    return None


def _worth(season: Season | None, mine: InSeason) -> dict[str, Any]:
    """What each place pays where they sit."""
    if not season or not (sitting := mine.sitting) or sitting.is_final:
        return {}
    seats, stake = len(sitting.seats), sitting.stake
    if mine.field and not sitting.table:
        seats, stake = mine.field.entered, mine.field.stake
    if not season.rules.allows(seats):
        return {}
    return explaining.of(season).by_place(season, seats, stake, sitting.multiplier)


def _offers(mine: PhoneSlice) -> list[Offer]:
    reported, offers = {case.target.key for case in mine.cases}, []
    if mine.season.takes_reports and mine.season.sitting and (table := mine.season.sitting.table):
        link = reverse("play_report_table", args=[table])
        offers.append(Offer(link, f"table-{table}" in reported))
    for progress in mine.brackets:
        if (match := progress.match) and match.may_report:
            link = reverse("play_report_match", args=[progress.bracket, match.number])
            is_reported = f"match-{progress.bracket}-{match.number}" in reported
            offers.append(Offer(link, is_reported, match.opponent))
    return offers


def _page(phone: PhoneRow, mine: PhoneSlice) -> dict[str, Any]:
    seats = mine.season.sitting.seats if mine.season.sitting else []
    return {
        **mine.season._asdict(),
        "mine": mine,
        "seat": next((number for number, person in seats if person == mine.player), None),
        "call": _call(mine),
        "worth": _worth(phone.access.season, mine.season),
        "offers": _offers(mine),
        "dropped": sorted(set(map(str, mine.dropped))),
    }


def _answer(request: HttpRequest, now: Tonight, phone: PhoneRow) -> HttpResponse:
    mine, rank = slice_for(now, phone), rank_for(now, phone)
    but_for_the_rank = f'W/"{digest((mine, get_language()))}-'
    request.META["PART_ETAG"] = etag = f'{but_for_the_rank}{digest(rank)}"'
    context = {"phone": phone, "player": phone.player, "season": phone.access.season, "rank": rank}
    if not is_htmx(request):
        return render(request, "play/page.html", context | _page(phone, mine))
    shown = request.headers.get("If-None-Match", "")
    response: HttpResponse
    if shown == etag:
        response = HttpResponseNotModified()
    elif shown.startswith(but_for_the_rank):
        response = retarget(render(request, "play/parts/rank.html", context), "#my-rank")
    else:
        response = render(request, "play/page.html#night", context | _page(phone, mine))
    response["ETag"] = etag
    return response


@never_cache
@require_safe
def play(request: HttpRequest) -> HttpResponseBase:
    asker, now = request.headers.get("HX-Trigger"), tonight.current()
    phone = now.phone_with(request.COOKIES.get(COOKIE, ""))
    if asker and (asker == PART) != bool(phone):
        return HttpResponseClientRefresh()  # It has come in or gone out since it was loaded.
    return _answer(request, now, phone) if phone else joining.outside(request, phone_of(request))


SAID = {
    "here": gettext_lazy("You are ready to play."),
    "sitting out": gettext_lazy("You are sitting out."),
    "away": gettext_lazy("You are checked out."),
}


class PresenceForm(SavingForm):
    presence = forms.ChoiceField(choices=[(state, state) for state in PRESENCE.values()])


class WithdrawForm(SavingForm):
    bracket = forms.IntegerField(min_value=1, max_value=2**31)


class OwnTableForm(SavingForm):
    others = forms.TypedMultipleChoiceField(
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": gettext_lazy("Choose who is playing with you."),
            "invalid_choice": gettext_lazy(
                "One of these players is no longer free. Look at the names again."
            ),
        },
    )

    def __init__(self, *args: Any, free: list[Person]) -> None:
        super().__init__(*args)
        self.fields["others"].choices = free  # type: ignore[attr-defined]


def _back_unsaved(request: HttpRequest, form: SavingForm) -> HttpResponse:
    unread = _("Nothing was changed, because that tap could not be read. Try again.")
    messages.warning(request, " ".join(map(str, form.non_field_errors())) or unread)
    return go_to(request, reverse("play"))


@player_page
@require_POST
def presence(request: HttpRequest, visit: Visit) -> HttpResponse:
    form = PresenceForm(request.POST)
    if form.is_valid():
        wanted = form.cleaned_data["presence"]
        with refusals_on(form), saving(request, form) as done:
            playing.set_presence(visit, wanted, form.cleaned_data["version"])
            return done(str(SAID[wanted]), "play")
    return _back_unsaved(request, form)


@player_page
@require_POST
def withdraw(request: HttpRequest, visit: Visit) -> HttpResponse:
    form = WithdrawForm(request.POST)
    if form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            playing.withdraw(visit, form.cleaned_data["bracket"])
            return done(_("You have left the bracket."), "play")
    return _back_unsaved(request, form)


@player_page
def own_table(request: HttpRequest, visit: Visit) -> HttpResponse:
    season = visit.access.season
    if not season or not season.players_start_tables:
        raise Gone(_("Tonight, the organizer decides who plays whom."), reverse("play"))
    plan = tonight.current().plans[season.pk]
    is_free = visit.player.pk in plan.free
    free = [person for person in plan.by_name(plan.free) if person.pk != visit.player.pk]
    form = OwnTableForm(posted(request), free=free)
    if is_free and form.is_valid():
        with refusals_on(form), saving(request, form) as done:
            table = playing.start_table(visit, form.cleaned_data["others"])
            return done(_("%(table)s is yours.") % {"table": table.title}, "play")
    others = {"fewest": season.min_seats - 1, "most": season.max_seats - 1}
    context = {"form": form, "is_free": is_free, **others}
    return form_page(request, "play/own_table.html", context)
