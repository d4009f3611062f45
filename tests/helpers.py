import csv
import html
import io
import re
from contextlib import contextmanager
from decimal import Decimal

from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from brackets.actions import results
from brackets.challonge.reading import read_tournament
from league import ledger
from league.ledger import standings
from league.models import Season
from league.rules.own_points import Payer
from league.rules.scoring import as_points
from leaguenight.backups import archive

HTMX = {"HX-Request": "true"}


def command(*words):
    """What a management command prints as data."""
    out = io.StringIO()
    call_command(*map(str, words), stdout=out)
    return out.getvalue()


def totals(season):
    return {line.name: str(as_points(line.points)) for line in standings.leaderboard(season)}


def by_player(text):
    """A standings file, in a form where the order of equal players does not matter."""
    rows = csv.DictReader(io.StringIO(text))
    return {row["player"]: (row["rank"], row["points"], row["tables"]) for row in rows}


def standings_of(slug):
    return by_player(command("standings", slug, "--format", "csv"))


def is_replayed():
    return not any(ledger.wrong_rows(season) for season in Season.objects.all())


def words(response):
    """A page as it is read."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def queries(action):
    with CaptureQueriesContext(connection) as seen:
        action()
    return len(seen)


@contextmanager
def changes_nothing():
    """Read in SQL, since building each query would take far longer than running it."""

    def rows(model):
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT * FROM {model._meta.db_table} ORDER BY {model._meta.pk.column}")
            return cursor.fetchall()

    def everything():
        return {model.__name__: rows(model) for model in archive.kept_models()}

    before = everything()
    yield
    assert everything() == before


def confirmed(client, url, data=None):
    """Sends a form that has a preview, and then its confirmation. Gives the preview."""
    with changes_nothing():
        preview = client.post(url, data or {})
    assert preview.status_code == 200, words(preview)
    answer = client.post(url, (data or {}) | {"confirm": preview.context["confirm"]})
    assert answer.status_code == 302, words(answer)
    return preview


def win(bracket, number, name, score="", **options):
    [winner] = [entrant for entrant in bracket.tournament().lineup if entrant.name == name]
    return results.report(bracket, number, winner.id, score, by="A test", **options)


def read_name_and_tournament(content):
    imported = read_tournament(content)
    return imported.name, imported.tournament


def own_payouts(rules, places, details=None, multiplier=Decimal(1)):
    return [worked.payout for worked in Payer(rules).sums(places, details, multiplier)]
