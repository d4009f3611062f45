"""How far each season and bracket has come, and what a new league should do next."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from brackets.actions.counting import may_be_over
from brackets.models import Bracket, Report, UnderWay
from league.models import Player, Season, Table
from league.models.moments import this_night
from league.models.season import CheckIn
from league.views import live
from leaguenight.club.models import Club


class State(models.TextChoices):
    """In the order in which the organizer's home lists them."""

    LIVE = "live", pgettext_lazy("a season or bracket", "Live tonight")
    RUNNING = "running", pgettext_lazy("a season or bracket", "Running")
    NOT_STARTED = "not-started", pgettext_lazy("a season or bracket", "Not started")
    ENDED = "ended", pgettext_lazy("a season or bracket", "Ended")


def states_of(seasons: Sequence[Season]) -> dict[Season, State]:
    """In the same few queries, however many there are."""
    night = this_night()
    playing = {tonight.season.pk for tonight in live.nights_of(seasons)}
    playing.update(CheckIn.objects.filter(night=night).values_list("season", flat=True))
    for playoff_of, counts_in in UnderWay.objects.filter(night=night).values_list(
        "bracket__season", "bracket__counts_in"
    ):
        playing.update([playoff_of, counts_in])
    tables = Table.objects.filter(season=models.OuterRef("pk")).exclude(status=Table.Status.VOID)
    weeklies = Bracket.objects.filter(counts_in=models.OuterRef("pk"))
    begun = set(Season.objects.filter(models.Exists(tables) | models.Exists(weeklies)))

    def state(season: Season) -> State:
        if season.is_closed:
            return State.ENDED
        if season.pk in playing:
            return State.LIVE
        return State.RUNNING if season in begun else State.NOT_STARTED

    return {season: state(season) for season in seasons}


def state_of(bracket: Bracket) -> State:
    if bracket.table_id:
        return State.ENDED
    under_way = getattr(bracket, "under_way", None)
    if under_way and under_way.night == this_night():
        return State.LIVE
    if not under_way and may_be_over(bracket) and bracket.draw().is_over:
        return State.ENDED
    return State.RUNNING if bracket.reports.exists() else State.NOT_STARTED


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
