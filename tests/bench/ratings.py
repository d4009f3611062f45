"""The rating's forecasts beside its peers', and what it costs."""

from collections import defaultdict
from functools import partial
from itertools import combinations
from math import log, sqrt
from statistics import NormalDist, fmean

import trueskill
from openskill.models import PlackettLuce

from league.rules import rating
from league.web import cache
from tests import needs
from tests.bench import measure
from tests.bench.growth import grows, ten_histories, uncached
from tests.bench.measure import compare, imported, seconds, show

FILES = "results/club_history results/club_2024 published/f1_2010 published/f1_2014".split()


# Each takes games of (players, places). It yields, before each, a forecast for any two seats.


def ours(games):
    played = [rating.Game(tuple((p,) for p in players), places) for players, places in games]
    for steps in rating.replay(played).steps:
        yield lambda a, b, steps=steps: rating.chance(steps[a].before, steps[b].before)


def by_openskill(games):
    model = PlackettLuce()
    known = defaultdict(model.rating)
    for players, places in games:
        teams = [[known[player]] for player in players]
        yield lambda a, b, teams=teams: model.predict_win([teams[a], teams[b]])[0]
        rated = model.rate(teams, ranks=list(places))
        known.update(zip(players, (team[0] for team in rated), strict=True))


def by_trueskill(games):
    def forecast(seats, a, b):
        spread = sqrt(2 * trueskill.BETA**2 + seats[a].sigma ** 2 + seats[b].sigma ** 2)
        return NormalDist().cdf((seats[a].mu - seats[b].mu) / spread)

    known = defaultdict(trueskill.Rating)
    for players, places in games:
        seats = [known[player] for player in players]
        yield partial(forecast, seats)
        rated = trueskill.rate([(seat,) for seat in seats], ranks=places)
        known.update(zip(players, (team[0] for team in rated), strict=True))


def by_elo(games):
    """K is 32 for a game, shared among a player's opponents."""
    known = defaultdict(float)
    for players, places in games:
        seats = [known[player] for player in players]
        yield lambda a, b, seats=seats: rating.chance(seats[a], seats[b])
        for a, b in combinations(range(len(players)), 2):
            outcome = 0.5 if places[a] == places[b] else places[a] < places[b]
            move = 32 / (len(players) - 1) * (outcome - rating.chance(seats[a], seats[b]))
            known[players[a]] += move
            known[players[b]] -= move


def log_loss(method, games):
    return fmean(
        -log(forecast(a, b) if places[a] < places[b] else forecast(b, a))
        for forecast, (_players, places) in zip(method(games), games, strict=True)
        for a, b in combinations(range(len(places)), 2)
        if places[a] != places[b]
    )


def forecasts(file):
    tables = measure.read((needs.SHARED / f"{file}.csv").read_bytes()).tables
    tables = sorted(tables, key=lambda table: table.played_at)
    games = [(tuple(table.names), tuple(table.places)) for table in tables]
    peers = {"openskill": by_openskill, "TrueSkill": by_trueskill, "Elo": by_elo}
    own, losses = log_loss(ours, games), {name: log_loss(peers[name], games) for name in peers}
    detail = ", ".join(f"{name} {loss:.4f}" for name, loss in {"ours": own, **losses}.items())
    over = 1000 * (own - min(losses.values()))
    show(f"{file}: log loss over the best, in 0.001", over, detail, at_most=1)


def rated(content):
    season = imported(content)
    season.rating = season.slug
    season.save()
    return season


def from_nothing(season):
    """Only this season is public meanwhile, since a page reads every rating's games."""
    type(season).objects.exclude(rating="").update(is_public=False)
    type(season).objects.filter(pk=season.pk).update(is_public=True)
    rating._up_to_checkpoint.cache_clear()
    uncached("/ratings/")


def run(folder):
    for file in FILES:
        forecasts(file)
    content = measure.HISTORY.read_bytes()
    seasons = rated(content), imported(content)
    uncached("/ratings/")
    saving = seconds(*map(measure.newest_table_saver, seasons), runs=25)
    compare("Save the newest table: times that with no rating", *saving, at_most=1.2)
    correcting = seconds(*(partial(measure.reverse_first_table, season) for season in seasons))
    compare("Correct the first table: times that with no rating", *correcting, at_most=2)
    tenfold = rated(ten_histories())
    grows("The list of ten histories", from_nothing, seasons[0], tenfold, runs=1)
    type(tenfold).objects.update(rating="")  # Later parts share the database.
    cache.clear()
