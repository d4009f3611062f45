"""/play/, which answers "where do I go?".

It is one player's own, so it is never kept. A poll is a 304 unless that player's slice of tonight
has changed, and if only their rank has, it is sent that line alone.
"""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotModified
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh, retarget

from league.history import phrases
from league.models import Season, reading
from league.models.versions import digest
from league.views import explaining
from league.web.responses import is_htmx
from leaguenight import tonight
from leaguenight.play.actions.phones import Visit, visit_of
from leaguenight.play.phone_slice import InSeason, PhoneSlice, rank_for, slice_for
from leaguenight.play.views import joining
from leaguenight.play.views.doors import phone_of

PART = "my-night"  # The id of what polls.
POLL_SECONDS = 4  # So that a call shows within 5.
TRIGGER = f"every {POLL_SECONDS}s, wake"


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


def _page(visit: Visit, mine: PhoneSlice) -> dict[str, Any]:
    seats = mine.season.sitting.seats if mine.season.sitting else []
    return {
        **mine.season._asdict(),
        "mine": mine,
        "seat": next((number for number, person in seats if person == mine.player), None),
        "call": _call(mine),
        "worth": _worth(visit.access.season, mine.season),
        "offers": _offers(mine),
        "dropped": sorted(set(map(str, mine.dropped))),
        "trigger": TRIGGER,
    }


def _answer(request: HttpRequest, visit: Visit) -> HttpResponse:
    now = tonight.current()
    mine, rank = slice_for(now, visit), rank_for(now, visit)
    but_for_the_rank = f'W/"{digest((mine, get_language()))}-'
    request.META["PART_ETAG"] = etag = f'{but_for_the_rank}{digest(rank)}"'
    context = {"visit": visit, "season": visit.access.season, "rank": rank}
    if not is_htmx(request):
        return render(request, "play/page.html", context | _page(visit, mine))
    shown = request.headers.get("If-None-Match", "")
    response: HttpResponse
    if shown == etag:
        response = HttpResponseNotModified()
    elif shown.startswith(but_for_the_rank):
        response = retarget(render(request, "play/parts/rank.html", context), "#my-rank")
    else:
        response = render(request, "play/page.html#night", context | _page(visit, mine))
    response["ETag"] = etag
    return response


@never_cache
@require_safe
def play(request: HttpRequest) -> HttpResponseBase:
    asker = request.headers.get("HX-Trigger")
    with reading():
        phone = phone_of(request)
        visit = visit_of(phone)
        if asker and (asker == PART) != bool(visit):
            return HttpResponseClientRefresh()  # It has come in or gone out since it was loaded.
        if visit:
            return _answer(request, visit)
    return joining.outside(request, phone)
