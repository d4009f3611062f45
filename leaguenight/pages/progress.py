"""How far each season has come, and what a new league should do next."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils.translation import gettext as _

from brackets.models import Bracket, Report
from brackets.views.forms import State
from league.models import Player, Season, Table
from leaguenight import tonight
from leaguenight.club.models import Club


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


def state_of(season: Season) -> State:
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
        naming,
        Step(
            _("Set up a season"),
            _("Choose how points are won, or bring the spreadsheet that you keep today."),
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
    ]
