"""The organizer's home: how far each season has come, and what a new league should do next."""

import tempfile
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Count, Exists, F, Max, OuterRef, Q
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from brackets.models import Bracket, Report
from brackets.views.forms import State, state_of
from league.models import Player, Season, Table, role_of
from league.web.access import organizer_page, scorekeeper_page, who
from league.web.saving import Gone, saving
from league.web.sharing import invitation_to
from leaguenight import demo, opened, tonight
from leaguenight.backups import archive, daily
from leaguenight.club.models import Club

RECENT_BRACKETS = 6


def states_of(seasons: Sequence[Season]) -> dict[Season, State]:
    """In the same few queries, however many there are."""
    now = tonight.current()
    playing = {plan.season.pk for plan in now.under_way(seasons)}
    playing.update(pk for pk, plan in now.plans.items() if plan.sits_out)
    playing.update(pk for row in now.being_played() for pk in row.bracket.season_ids)
    tables = Table.objects.filter(season=OuterRef("pk")).exclude(status=Table.Status.VOID)
    weeklies = Bracket.objects.filter(counts_in=OuterRef("pk"))
    has_begun = Exists(tables) | Exists(weeklies)
    begun = set(Season.objects.filter(has_begun).values_list("pk", flat=True))

    def state(season: Season) -> State:
        if season.is_closed:
            return State.ENDED
        if season.pk in playing:
            return State.LIVE
        return State.RUNNING if season.pk in begun else State.NOT_STARTED

    return {season: state(season) for season in seasons}


def season_state(season: Season) -> State:
    return states_of([season])[season]


class Link(NamedTuple):
    label: str
    url: str


class Step(NamedTuple):
    title: str
    about: str
    links: list[Link]
    is_done: bool


def first_steps() -> list[Step]:
    """After the first night, only a missing name is left of them.

    The demo does none of them, and a bracket can take a season's place.
    """
    seasons = Season.objects.filter(is_demo=False)
    season = seasons.filter(is_closed=False).order_by("id").last()
    bracket = Bracket.objects.filter(is_demo=False).order_by("id").last()
    has_played = (
        Table.objects.filter(season__is_demo=False, status=Table.Status.FINISHED).exists()
        or Report.objects.filter(bracket__is_demo=False).exists()
    )
    naming = Step(
        _("Name your league"),
        _("Its name, logo and colour show on every page and on the TV."),
        [Link(_("Choose a name"), reverse("identity"))],
        is_done=bool(Club.current().name),
    )
    if has_played:
        return [] if naming.is_done else [naming]
    to_play = []
    if season:
        to_play.append(Link(_("Open the night"), reverse("tonight", args=[season.slug])))
    elif bracket:
        to_play.append(Link(_("Open the bracket"), reverse("run_bracket", args=[bracket.slug])))
    return [
        Step(
            _("Set up a season"),
            _("Type your players' names, or bring the spreadsheet that you keep today."),
            [
                Link(_("Start a season"), reverse("new_season")),
                Link(_("Import a spreadsheet"), reverse("import")),
            ],
            is_done=bool(bracket) or seasons.exists(),
        ),
        Step(
            _("Add your players"),
            _("Paste a list of names. Newcomers can also be added on the night."),
            [Link(_("Add players"), reverse("add_players"))],
            is_done=bool(bracket) or Player.objects.filter(is_demo=False).exists(),
        ),
        Step(
            _("Play the first night"),
            _("Check in who has come, and enter the results. The standings follow."),
            to_play,
            is_done=False,
        ),
        naming,
    ]


def _most_pressing(row: tuple[Season, State]) -> tuple[bool, int]:
    season, state = row
    return season.is_demo, list(State).index(state)


@scorekeeper_page
def home(request: HttpRequest) -> HttpResponse:
    counted = Q(tables__counts=True)
    seasons = Season.objects.annotate(
        nights=Count("tables__night", filter=counted, distinct=True),
        last_night=Max("tables__night", filter=counted),
    ).order_by("-id")
    by_state = sorted(states_of(list(seasons)).items(), key=_most_pressing)
    last_played = F("under_way__night").desc(nulls_last=True)
    brackets = list(Bracket.objects.select_related("under_way").order_by(last_played, "-id"))
    steps = first_steps() if role_of(request.user).organizes else []
    context = {
        "seasons": [(season, state) for season, state in by_state if state != State.ENDED],
        "ended": [(season, state) for season, state in by_state if state == State.ENDED],
        "brackets": [(bracket, state_of(bracket)) for bracket in brackets[:RECENT_BRACKETS]],
        "earlier_brackets": brackets[RECENT_BRACKETS:],
        "steps": steps,
        "next_step": next((step for step in steps if not step.is_done), None),
        "trouble": daily.last_failure(),
        "has_demo": demo.is_there(),
        "laptop": invitation_to(request, reverse("home")) if opened.is_this_server() else None,
    }
    return render(request, "organize/home.html", context)


@organizer_page
@require_POST
def remove_demo(request: HttpRequest) -> HttpResponse:
    with saving(request) as done:
        if not demo.is_there():
            raise Gone(_("The demo league has already been removed."), reverse("organize"))
        demo.remove(by=who(request))
        return done(_("The demo league is gone."), "organize")


@organizer_page
def download_backup(request: HttpRequest) -> FileResponse:
    file = tempfile.TemporaryFile()  # noqa: SIM115 (The response closes it.)
    archive.write(file)
    file.seek(0)
    name = f"league-{timezone.localtime():%Y-%m-%d-%H%M}.backup"
    return FileResponse(file, as_attachment=True, filename=name)
