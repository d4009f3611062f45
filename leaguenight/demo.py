"""A made-up league to look around in. It is the same on every machine."""

import random
from datetime import date, datetime, time, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from brackets import actions as bracket_actions
from brackets.models import Bracket
from league import events
from league.actions import players
from league.models import Change, Player, Season, Table, log, writing

BY = gettext_noop("The demo")
NAMES = """
    Ada Quill, Bram Tolliver, Cleo Marsh, Dario Venn, Elif Sorrel, Finn Harrow, Greta Lune,
    Hugo Pike, Inês Calder, Jonas Reed, Kaia Wren, Léon Ashby, Mira Oakes, Nils Fennick,
    Oona Thorne, Pavel Rook, Quinn Larch, Rúna Vale, Søren Birch, Tova Finch, Ugo Bramble,
    Vera Stroud, Wim Alder, Xenia Frost, Yara Linden, Zoë Merrit, Åsa Heron, Björn Tansy,
    Chidi Moss, 蒼太
"""
FIRST_NIGHT = date(2026, 1, 8)
NIGHTS = 12
SPLITS = [[6, 6, 5], [8, 7, 4], [5, 5, 4, 4], [7, 7, 6], [8, 6, 5, 4], [6, 5, 5, 4]]
PLAYOFF_SIZE = 13
PLAYOFF_RESULTS = 13


def is_new_database() -> bool:
    """Removing the demo leaves a line in the history, so that it never comes back."""
    return not any(model.objects.exists() for model in (Change, Season, Player, Bracket, User))


def is_there() -> bool:
    return any(model.objects.filter(is_demo=True).exists() for model in (Season, Bracket))


def _play_round(
    season: Season,
    moment: datetime,
    seated: list[Player],
    sizes: list[int],
    skill: dict[Player, float],
    dice: random.Random,
) -> None:
    waiting = sorted(seated, key=lambda player: dice.random())
    for number, size in enumerate(sizes, 1):
        table = Table.objects.create(season=season, played_at=moment, label=str(number))
        order = sorted(waiting[:size], key=lambda player: skill[player] + dice.random())
        waiting = waiting[size:]
        tied = 2 + int(dice.random() * (size - 1)) if dice.random() < 0.2 else 0
        for place, player in enumerate(order, 1):
            table.results.create(player=player, place=place - 1 if place == tied else place)


def _play_playoff(season: Season, dice: random.Random) -> None:
    seeds = bracket_actions.top_of(season, PLAYOFF_SIZE)
    bracket = Bracket(name="Demo Playoff", slug="demo-playoff", season=season, is_demo=True)
    bracket_actions.create(bracket, seeds, by=BY)
    for number in range(1, PLAYOFF_RESULTS + 1):
        first, second = bracket.draw().match(number).players
        won, lost = 2, int(dice.random() * 2)
        if dice.random() < 0.65:
            winner, score = first, f"{won}-{lost}"
        else:
            winner, score = second, f"{lost}-{won}"
        bracket_actions.report(bracket, number, winner and winner.id, score, by=BY)


def _play_season(dice: random.Random) -> Season:
    with writing():
        season = Season.objects.create(
            name="Demo League",
            slug="demo",
            is_demo=True,
            playoff_size=PLAYOFF_SIZE,
            qualifying_tables=4,
        )
        everyone = [Player.objects.create(name=name, is_demo=True) for name in NAMES.split(",")]
        skill = {player: dice.random() * 0.6 for player in everyone}
        keenness = {player: dice.random() * 0.7 for player in everyone}
        for week in range(NIGHTS):
            sizes = SPLITS[week % len(SPLITS)]
            keenest = sorted(everyone, key=lambda player: keenness[player] + dice.random())
            came = keenest[: sum(sizes)]
            for start in (time(19), time(21)):
                moment = datetime.combine(FIRST_NIGHT + timedelta(weeks=week), start)
                _play_round(season, timezone.make_aware(moment), came, sizes, skill, dice)
        season.adjustments.create(
            player=everyone[3],
            hundredths=-200,
            reason="Left before the last hand",
            played_at=timezone.make_aware(moment),
        )
        log(BY, events.DEMO_ADDED())
    return season


@transaction.atomic
def add() -> None:
    dice = random.Random(2026)  # Only random() is used: it alone is stable across Pythons.
    # Two writes, because the playoff is seeded from points that are paid as the first one ends.
    _play_playoff(_play_season(dice), dice)


def remove(*, by: str) -> None:
    """A demo player who has since played in a real season or bracket stays."""
    with writing():
        Bracket.objects.filter(is_demo=True).delete()
        Season.objects.filter(is_demo=True).update(is_closed=False)
        Season.objects.filter(is_demo=True).delete()
        players.delete_unused(Player.objects.filter(is_demo=True))
        Change.objects.filter(who=BY).delete()
        log(by, events.DEMO_REMOVED())
