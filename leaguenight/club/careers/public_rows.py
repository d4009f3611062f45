"""The public rows that careers are made of."""

from django.db.models import Q, QuerySet

from brackets.models import WAS_PLAYED, Bracket, Entrant, Report
from league.ledger.facts import SOMEONE_LOST
from league.models import Result, Standing, Table
from league.models.table import NAMES_THE_CHAMPION
from league.privacy import in_public, public

# As on a leaderboard, a table at which all tie is nobody's win.
IS_WIN = Q(finish=1) & SOMEONE_LOST


def standings() -> QuerySet[Standing]:
    return Standing.objects.filter(in_public("season"))


def results() -> QuerySet[Result]:
    """Those that counted. A bracket's final ranks are among them, and are no table."""
    return Result.objects.filter(in_public("table__season"), table__counts=True)


def final_tables() -> QuerySet[Table]:
    finals = Table.objects.filter(in_public("season"), NAMES_THE_CHAMPION)
    return finals.exclude(status=Table.Status.VOID)


def brackets() -> QuerySet[Bracket]:
    return public(Bracket)


def entries() -> QuerySet[Entrant]:
    return Entrant.objects.filter(in_public("bracket"))


def sets() -> QuerySet[Report]:
    """Those that were played."""
    return Report.objects.filter(in_public("bracket"), WAS_PLAYED)
