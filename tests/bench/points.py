import json
import re
from datetime import date, timedelta
from functools import partial
from random import Random

from django.test import Client
from openskill.models import PlackettLuce

from league.models import Player, Result, Season, Table, Upload, writing
from league.rules import scoring, stakes
from tests.bench import measure
from tests.bench.measure import compare, imported, seconds
from tests.factories import OrganizerFactory


def own(season):
    season.system, season.place_points, season.best_results = "own", "15,5,-5,-15", 20
    season.formula = "10 * sqrt(players / place) + knockouts"
    season.save()
    return season


def previewing_plays():
    """Each export has other players, so that it is no season's yet."""
    client, pages = Client(headers={"Host": "localhost"}), []
    client.force_login(OrganizerFactory(), "django.contrib.auth.backends.ModelBackend")

    def upload():
        random, number = Random(1), next(measure.numbers)
        players = [{"id": n, "name": f"Player {n} of {number}"} for n in range(60)]
        games = [{"id": n, "name": f"Game {n}"} for n in range(150)]
        plays = [
            {
                "gameRefId": random.randrange(150),
                "playDate": f"{date(2020, 1, 1) + timedelta(n)} 19:00:00",
                "playerScores": [
                    {"playerRefId": player, "score": str(random.randrange(99))}
                    for player in random.sample(range(60), 4)
                ],
            }
            for n in range(1550)
        ]
        content = json.dumps({"players": players, "games": games, "plays": plays}).encode()
        return Upload.objects.create(file_name=f"plays {number}.json", content=content)

    uploads = [upload() for _run in range(5)]

    def preview():
        pages.append(client.get(f"/organize/import/{uploads.pop().pk}/"))

    def confirm():
        page = pages[-1]
        fields = dict(re.findall(r'name="(token|name|confirm)" value="([^"]*)"', page.text))
        assert client.post(page.wsgi_request.path, fields).status_code == 302

    compare("BG Stats: a preview, times its import", *seconds(preview, confirm), at_most=1)


def run(folder):
    content = measure.HISTORY.read_bytes()
    read = measure.read(content).tables
    games = [scoring.Game(table.played_at, table.names, table.places) for table in read]
    history = imported(content)
    ids = dict(Player.objects.values_list("name", "id"))

    def rate():
        model = PlackettLuce()
        ratings = {name: model.rating() for name in ids}
        for game in games:
            rated = model.rate([[ratings[name]] for name in game.players], ranks=list(game.places))
            ratings |= {name: team[0] for name, team in zip(game.players, rated, strict=True)}

    def replay():
        stakes.payouts.cache_clear(), stakes._sharing.cache_clear()
        stakes.replay(scoring.Rules(), stakes.Board(), games)

    def bulk_create():
        with writing():
            season = Season.objects.create(slug=f"bare-{next(measure.numbers)}")
            tables = Table.objects.bulk_create(
                Table(season=season, played_at=g.played_at, night=g.played_at.date()) for g in games
            )
            Result.objects.bulk_create(
                Result(table_id=table.pk, player_id=ids[name], place=place)
                for table, game in zip(tables, games, strict=True)
                for name, place in zip(game.players, game.places, strict=True)
            )

    rating, replaying, correcting = seconds(
        rate, replay, lambda: measure.reverse_first_table(history), runs=15
    )
    compare("Replay: times as fast as openskill", replaying, rating, at_least=5)
    compare("Correct the first table: times openskill's time", correcting, rating, at_most=2)
    importing = seconds(lambda: imported(content), bulk_create, runs=3)
    compare("Import: times a bare bulk_create", *importing, at_most=3)
    previewing_plays()
    short = imported(b"\n".join(content.splitlines()[: read[100].row - 1]))
    saving = seconds(*map(measure.newest_table_saver, (history, short)), runs=25)
    compare("Save the newest table: times that in a season of 100", *saving, at_most=2)

    staked, history, short = history, own(imported(content)), own(short)
    correctors = [partial(measure.reverse_first_table, season) for season in (history, staked)]
    compare(
        "Own points: correct the first table, times the stakes'", *seconds(*correctors), at_most=2
    )
    saving = seconds(*map(measure.newest_table_saver, (history, short)), runs=25)
    compare("Own points: save the newest, times a season of 100", *saving, at_most=2)
