"""A made-up league to look around in. It is the same on every machine."""

import calendar
import random
from collections import Counter
from datetime import date, datetime, time, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from brackets.actions import calls, making, results
from brackets.actions.making import top_of
from brackets.actions.stages import start_elimination
from brackets.engine.play import Pairing
from brackets.engine.stages import StagedTournament
from brackets.models import Bracket
from league.actions import players
from league.history import events
from league.models import Change, Player, Season, Table, log, writing
from league.models.reporting import Reporting
from league.models.rows import standings_of, table_rows
from league.rules import presets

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
SMALL_SEASON_NIGHTS = 6
WEEKLY_SIZE = 12
WEEKLY_RESULTS = 10
GAMES = ["Hearts", "Dominoes", "Rummy"]
PAIRS = {"system": "own", "formula": "score", "side_size": 2, "max_seats": 4, "is_demo": True}
PUBS = ["The Copper Kettle", "The Three Herons"]


def is_new_database() -> bool:
    """Removing the demo leaves a line in the history, so that it never comes back."""
    return not any(model.objects.exists() for model in (Change, Season, Player, Bracket, User))


def is_there() -> bool:
    return any(model.objects.filter(is_demo=True).exists() for model in (Season, Bracket))


def _shuffled(everyone: list[Player], rng: random.Random) -> list[Player]:
    return sorted(everyone, key=lambda player: rng.random())


def _play_round(
    season: Season,
    moment: datetime,
    seated: list[Player],
    sizes: list[int],
    skill: dict[Player, float],
    rng: random.Random,
) -> None:
    waiting = _shuffled(seated, rng)
    for number, size in enumerate(sizes, 1):
        table = Table.objects.create(season=season, played_at=moment, label=str(number))
        order = sorted(waiting[:size], key=lambda player: skill[player] + rng.random())
        waiting = waiting[size:]
        tied = 2 + int(rng.random() * (size - 1)) if rng.random() < 0.2 else 0
        for place, player in enumerate(order, 1):
            table.results.create(player=player, place=place - 1 if place == tied else place)


def _play_match(bracket: Bracket, pairing: Pairing, rng: random.Random) -> None:
    first, second = pairing.players
    won, lost = 2, int(rng.random() * 2)
    if rng.random() < 0.65:
        winner, score = first, f"{won}-{lost}"
    else:
        winner, score = second, f"{lost}-{won}"
    results.report(bracket, pairing.number, winner and winner.id, score, by=BY)


def _play_playoff(season: Season, rng: random.Random) -> None:
    seeds = top_of(season, PLAYOFF_SIZE)
    bracket = Bracket(name="Demo Playoff", slug="demo-playoff", season=season, is_demo=True)
    bracket.reporting = season.reporting
    making.create(bracket, seeds, by=BY)
    for number in range(1, PLAYOFF_RESULTS + 1):
        _play_match(bracket, bracket.tournament().match(number), rng)


def _evening(week: int, weekday: int, hour: int) -> datetime:
    night = FIRST_NIGHT + timedelta(weeks=week, days=weekday - FIRST_NIGHT.weekday())
    return timezone.make_aware(datetime.combine(night, time(hour)))


def _start(name: str, preset: str, **rules: int) -> Season:
    settings = presets.BY_KEY[preset].settings | rules | {"reporting": Reporting.CONFIRMED}
    return Season.objects.create(name=name, slug=f"demo-{preset}", is_demo=True, **settings)


def _play_poker(season: Season, regulars: list[Player], rng: random.Random) -> None:
    """One field a night, in two pubs by turns. The last night pays double."""
    for week in range(SMALL_SEASON_NIGHTS):
        order = _shuffled(regulars, rng)[: 14 + int(rng.random() * 9)]
        # Each player but the winner is put out by someone who lasted longer.
        knockouts = Counter(order[int(rng.random() * out)] for out in range(1, len(order)))
        table = season.tables.create(
            played_at=_evening(week, calendar.TUESDAY, 20),
            venue=PUBS[week % len(PUBS)],
            multiplier=2 if week == SMALL_SEASON_NIGHTS - 1 else 1,
        )
        for place, player in enumerate(order, 1):
            rebuys = int(rng.random() < 0.2)
            table.results.create(
                player=player, place=place, knockouts=knockouts[player], rebuys=rebuys
            )


def _riichi_scores(rng: random.Random) -> list[int]:
    """Highest first. They add up to 120,000."""
    wide, narrow = 100 * (70 + int(rng.random() * 150)), 100 * (5 + int(rng.random() * 40))
    lean = 100 * int(rng.random() * 10)
    won = [wide + lean, narrow - lean, -narrow - lean, -wide + lean]
    return [30_000 + points for points in won]


def _play_riichi(season: Season, regulars: list[Player], rng: random.Random) -> None:
    for week in range(SMALL_SEASON_NIGHTS):
        came = _shuffled(regulars, rng)
        moment = _evening(week, calendar.SUNDAY, 15)
        for number, four in enumerate([came[:4], came[4:8]], 1):
            table = season.tables.create(played_at=moment, label=str(number))
            for seat, score in enumerate(_riichi_scores(rng)):
                table.results.create(player=four[seat], place=seat + 1, score=score)


def _play_last_year(season: Season, regulars: list[Player], rng: random.Random) -> None:
    """Three games a night. Its top four then play the final table."""
    for week in range(-10, -10 + SMALL_SEASON_NIGHTS):
        came = _shuffled(regulars, rng)
        moment = _evening(week, calendar.THURSDAY, 19)
        for number, game in enumerate(GAMES):
            table = season.tables.create(played_at=moment, label=str(number + 1), game=game)
            for place, player in enumerate(came[4 * number :][:4], 1):
                table.results.create(player=player, place=place)


def _play_final(season: Season, rng: random.Random) -> None:
    finalists = [line.player for line in season.standings.order_by("-hundredths", "player")[:4]]
    final = season.tables.create(played_at=_evening(-4, calendar.THURSDAY, 19), is_final=True)
    for place, player in enumerate(_shuffled(finalists, rng), 1):
        final.results.create(player=player, place=place)
    season.is_closed = True
    season.save()


def _play_pods(season: Season, regulars: list[Player], rng: random.Random) -> None:
    """Three Swiss rounds with a bye each, and then the top four play for the night."""
    wins, byes = Counter[Player](), set[Player]()
    for hour in (18, 19, 20):
        moment = _evening(7, calendar.MONDAY, hour)
        order = sorted(_shuffled(regulars, rng), key=lambda player: -wins[player])
        bye = next(player for player in reversed(order) if player not in byes)
        season.tables.create(played_at=moment, is_bye=True).results.create(player=bye, place=1)
        order.remove(bye)
        byes.add(bye)
        wins[bye] += 1
        for number in range(len(order) // 4):
            winner, *others = _shuffled(order[4 * number :][:4], rng)
            is_draw = (hour, number) == (19, 1)
            table = season.tables.create(played_at=moment, label=str(number + 1))
            table.results.create(player=winner, place=1)
            for player in others:
                table.results.create(player=player, place=1 if is_draw else 2)
            wins[winner] += not is_draw


def _play_top_four(season: Season, rng: random.Random) -> None:
    best = standings_of(table_rows(season.tables.all()))[:4]
    moment = _evening(7, calendar.MONDAY, 21)
    final = season.tables.create(played_at=moment, is_final=True, ends_night=True)
    winner = int(rng.random() * len(best))
    for index, line in enumerate(best):
        place = 1 if index == winner else 2
        final.results.create(player_id=line.player, seed=index + 1, place=place)


def _play_pairs(season: Season, regulars: list[Player], rng: random.Random) -> None:
    """Two fours, in which everyone partners each of the other three. A game goes to 10."""
    for partner in (1, 2, 3):
        moment = _evening(7, calendar.WEDNESDAY, 17 + partner)
        for number, four in enumerate([regulars[:4], regulars[4:8]], 1):
            table = season.tables.create(played_at=moment, label=str(number))
            winners, losers_score = 1 + int(rng.random() * 2), 2 + int(rng.random() * 8)
            for seat, player in enumerate(four):
                side = 1 if seat in (0, partner) else 2
                place, score = (1, 10) if side == winners else (2, losers_score)
                table.results.create(player=player, side=side, place=place, score=score)


def _start_week(season: Season, week: int, seeds: list[str]) -> Bracket:
    bracket = Bracket(
        name=f"Demo Weekly {week}",
        slug=f"demo-weekly-{week}",
        is_demo=True,
        counts_in=season,
        began_at=_evening(week, calendar.FRIDAY, 19),
        opens_with="round_robin",
        pools=3,
        advance=2,
        single=True,
        best_of=3,
        reporting=season.reporting,
    )
    making.create(bracket, seeds, by=BY)
    return bracket


def _play_weeklies(season: Season, regulars: list[Player], rng: random.Random) -> None:
    """One week that is over and counts, and the next in the middle of its pools."""
    first = _start_week(season, 1, [player.name for player in regulars])
    for pairing in first.tournament().open:
        _play_match(first, pairing, rng)
    pools = first.tournament()
    assert isinstance(pools, StagedTournament)
    chosen = [line.entrant.id for cut in pools.cuts for line in cut.level[: cut.places_left]]
    start_elimination(first, chosen, by=BY)
    while waiting := first.tournament().open:
        _play_match(first, waiting[0], rng)

    second = _start_week(season, 2, [entrant.name for entrant in first.tournament().ranks])
    for pairing in second.tournament().open[:WEEKLY_RESULTS]:
        _play_match(second, pairing, rng)
    calls.name_stations(second, "3", by=BY)


def _play_season(rng: random.Random) -> Season:
    with writing():
        season = Season.objects.create(
            name="Demo League",
            slug="demo",
            is_demo=True,
            playoff_size=PLAYOFF_SIZE,
            qualifying_tables=4,
            reporting=Reporting.TRUSTED,  # A visitor's made-up tablemates could confirm nothing.
            players_start_tables=True,
        )
        everyone = [Player.objects.create(name=name, is_demo=True) for name in NAMES.split(",")]
        skill = {player: rng.random() * 0.6 for player in everyone}
        keenness = {player: rng.random() * 0.7 for player in everyone}
        for week in range(NIGHTS):
            sizes = SPLITS[week % len(SPLITS)]
            keenest = sorted(everyone, key=lambda player: keenness[player] + rng.random())
            came = keenest[: sum(sizes)]
            for hour in (19, 21):
                moment = _evening(week, calendar.THURSDAY, hour)
                _play_round(season, moment, came, sizes, skill, rng)
        season.adjustments.create(
            player=everyone[3],
            hundredths=-200,
            reason="Left before the last hand",
            played_at=moment,
        )
        log(BY, events.DEMO_ADDED())
    return season


@transaction.atomic
def add() -> None:
    rng = random.Random(2026)  # Only random() is used: it alone is stable across Pythons.
    # Made first, because the newest season heads every list.
    last_year = Season.objects.create(name="Demo Autumn 2025", slug="demo-2025", is_demo=True)
    pairs = Season.objects.create(name="Demo Euchre Pairs", slug="demo-pairs", **PAIRS)
    pods = _start("Demo Pods", "pods")
    weekly = _start("Demo Weeklies", "weekly")
    riichi = _start("Demo Riichi Club", "riichi")
    poker = _start("Demo Pub Poker", "poker", best_results=4)
    # Two writes, because the playoff is seeded from points that are paid as the first one ends.
    _play_playoff(_play_season(rng), rng)
    everyone = list(Player.objects.filter(is_demo=True).order_by("id"))
    with writing():
        _play_poker(poker, everyone[:24], rng)
        _play_riichi(riichi, everyone[-10:], rng)
        _play_weeklies(weekly, everyone[-WEEKLY_SIZE:], rng)
        _play_last_year(last_year, everyone[::2], rng)
    with writing():
        _play_final(last_year, rng)
        _play_pods(pods, everyone[5:18], rng)
        _play_pairs(pairs, everyone[18:26], rng)
    with writing():
        _play_top_four(pods, rng)


def remove(*, by: str) -> None:
    """A demo player who has since played in a real season or bracket stays."""
    with writing():
        Season.objects.filter(is_demo=True).update(is_closed=False)
        Bracket.objects.filter(is_demo=True).delete()
        Season.objects.filter(is_demo=True).delete()
        players.delete_unused(Player.objects.filter(is_demo=True))
        Change.objects.filter(who=BY).delete()
        log(by, events.DEMO_REMOVED())
