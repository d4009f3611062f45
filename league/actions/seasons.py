"""Starting and ending a season."""

from collections.abc import Collection, Iterable, Mapping

from django.utils import timezone

from league import names, standings
from league.errors import Refused
from league.models import Member, Player, Season, Table, record, writing
from league.qualifying import Cut, Line
from league.scoring import FEWEST_SEATS, MOST_SEATS


class LevelAtTheCut(Refused):
    def __init__(self, cut: Cut) -> None:
        places = "place" if cut.places_left == 1 else f"{cut.places_left} places"
        level = names.listed((line.name for line in cut.level), most=100)
        super().__init__(
            f"{level} are level on points, tables won and tables played, for the last {places}. "
            "An organizer has to choose."
        )
        self.cut = cut


def start(season: Season, members: Iterable[Player], *, by: str) -> None:
    with writing():
        season.save()
        Member.objects.bulk_create(Member(season=season, player=player) for player in set(members))
        record(by, "Started a season", after=season.describe())


def change(season: Season, fields: Iterable[str], *, by: str) -> None:
    """Saves only these fields, so that someone else's change to another one stays."""
    with writing():
        stored = Season.objects.get(pk=season.pk)
        before = stored.describe()
        for field in fields:
            setattr(stored, field, getattr(season, field))
        stored.save()
        record(by, "Changed a season", before, stored.describe())


def unfinished(season: Season) -> list[Table]:
    return list(season.tables.filter(status=Table.Status.OPEN, is_final=False))


def _require_finished(season: Season) -> None:
    for table in unfinished(season):
        raise Refused(f"{table} has no result yet. Report it or void it first.")


def set_closed(season: Season, closed: bool, *, by: str) -> None:
    with writing():
        season.refresh_from_db()
        if closed:
            _require_finished(season)
        before, season.is_closed = season.describe(), closed
        season.save()
        record(by, "Closed a season" if closed else "Reopened a season", before, season.describe())


def qualifiers(season: Season, size: int, chosen: Collection[int] = ()) -> list[Line]:
    """The top of the season. `chosen` settles a tie at the cut that no tiebreak does."""
    if size < 2:
        raise Refused(f"A playoff needs at least 2 players, and this has {size}.")
    cut = standings.playoff_cut(season, size)
    picked = [line for line in cut.level if line.player_id in chosen]
    if len(picked) != cut.places_left:
        raise LevelAtTheCut(cut)
    if len(cut.through) + len(picked) < size:
        raise Refused(f"Only {len(cut.through)} players in {season} can qualify, and not {size}.")
    return cut.through + picked


def qualifying_notice(season: Season, sent: Mapping[int, str]) -> str:
    """Says so if the season, as it now stands, would not send these players on."""
    cut = standings.playoff_cut(season, len(sent)) if sent else None
    if not cut or cut.admits(set(sent)):
        return ""
    possible = {line.player_id for line in cut.through + cut.level}
    missing = [line.name for line in cut.through if line.player_id not in sent]
    extra = [name for player, name in sent.items() if player not in possible]
    said = [f"{names.listed(missing)} would now qualify."] if missing else []
    said += [f"{names.listed(extra)} would no longer qualify."] if extra else []
    return " ".join([f"The standings of {season} have changed.", *said, "Nothing was reseeded."])


def seat_final_table(season: Season, size: int, chosen: Collection[int], *, by: str) -> Table:
    with writing():
        if not FEWEST_SEATS <= size <= MOST_SEATS:
            raise Refused(f"A final table seats {FEWEST_SEATS} to {MOST_SEATS} players.")
        if season.tables.filter(is_final=True).exclude(status=Table.Status.VOID).exists():
            raise Refused(f"{season} already has a final table. Void it to seat another.")
        _require_finished(season)
        finalists = qualifiers(season, size, chosen)
        now = timezone.now().replace(microsecond=0)
        table: Table = season.tables.create(is_final=True, status=Table.Status.OPEN, played_at=now)
        for line in finalists:
            table.results.create(player_id=line.player_id)
        record(by, "Seated the final table", after=table.describe())
        return table
