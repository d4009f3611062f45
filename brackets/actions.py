"""Making and running brackets. Each action takes the write lock, checks, writes and logs."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from django.core.exceptions import ValidationError

from brackets.engine import play, scores
from brackets.engine.play import Draw, Pairing
from brackets.engine.structure import Format, build
from brackets.models import Bracket, Entrant, Report
from league import names, standings
from league.actions import seasons
from league.errors import Refused
from league.models import Player, Season, record, writing
from league.models.bulk import insert_rows, update_rows

ENTRANT_COLUMNS = ("bracket_id", "player_id", "guest_name", "seed", "position", "withdrawn")
REPORT_COLUMNS = ("bracket_id", "number", "first_id", "second_id", "winner_id", "score", "forfeit")
# True agrees to anything. A form sends back the token of the list that it showed.
Confirmation = bool | str


class WouldClear(Refused):
    def __init__(self, cleared: list[Pairing]) -> None:
        self.cleared = [str(pairing) for pairing in cleared]
        lines = "\n".join(self.cleared)
        self.token = hashlib.sha256(lines.encode()).hexdigest()[:16]
        super().__init__(f"This would clear these results:\n{lines}\n", "--yes to go ahead")


def identify(spelled: Sequence[str]) -> list[tuple[str, Player | None]]:
    """Each name, with the league player that it is, if any. A repeated one is refused."""
    known, seen, found = Player.by_key(), set(), []
    for name in map(names.checked, spelled):
        player = known.get(key := names.key(name))
        if (key := player.key if player else key) in seen:
            raise Refused(f"“{name}” is in the list twice.")
        seen.add(key)
        found.append((player.name if player else name, player))
    return found


def preview(spelled: Sequence[str], format: Format) -> Draw:
    if len(spelled) == 1 and "," in spelled[0]:
        raise Refused("A bracket needs at least 2 entrants. Put each name on a line of its own.")
    build(len(spelled), format)  # Refuses too many before any is looked up.
    lineup = [play.Entrant(seed, name, seed) for seed, (name, _) in enumerate(identify(spelled), 1)]
    return Draw(lineup, format, {})


def top_of(season: Season, size: int, chosen: Sequence[int] = ()) -> list[str]:
    return [line.name for line in seasons.qualifiers(season, size, chosen)]


def _store(bracket: Bracket, draw: Draw) -> None:
    """Saves a new bracket. The draw's entrants get their own ids here."""
    try:
        bracket.full_clean(exclude=["season", "qualifiers"])
    except ValidationError as error:
        if Bracket.objects.filter(slug=bracket.slug).exists():
            raise Refused(f"There is already a bracket “{bracket.slug}”.") from error
        raise Refused(" ".join(error.messages)) from error
    people = identify([entrant.name for entrant in draw.lineup])
    if bracket.season:
        # Who qualified, and not who came: a stand-in is no change to the standings.
        entered = {player.pk for _, player in people if player}
        cut = standings.playoff_cut(bracket.season, len(entered) or len(people))
        level = sorted(cut.level, key=lambda line: line.player_id not in entered)
        bracket.qualifiers = [line.player_id for line in cut.through + level[: cut.places_left]]
    bracket.save()
    rows = [
        (bracket.pk, player and player.pk, "" if player else name, e.seed, position, e.withdrawn)
        for position, (e, (name, player)) in enumerate(zip(draw.lineup, people, strict=True), 1)
    ]
    insert_rows(Entrant, ENTRANT_COLUMNS, rows)
    stored = bracket.entrants.order_by("position").values_list("id", flat=True)
    ids = dict(zip([entrant.id for entrant in draw.lineup], stored, strict=True))
    results = [(bracket.pk, n, *[ids[e] for e in r[:3]], *r[3:]) for n, r in draw.reports.items()]
    insert_rows(Report, REPORT_COLUMNS, results)


def create(bracket: Bracket, spelled: Sequence[str], *, by: str) -> None:
    """`spelled` is the entrants' names, best seed first."""
    with writing():
        _store(bracket, preview(spelled, bracket.format))
        record(by, "Made a bracket", after=bracket.describe())


def adopt(name: str, draw: Draw, slug: str, *, by: str) -> Bracket:
    """Stores a bracket that was read from a Challonge file."""
    bracket = Bracket(name=(name or slug)[:100], slug=slug, **draw.format._asdict())
    with writing():
        _store(bracket, draw)
        record(by, "Imported a bracket from Challonge", after=bracket.describe())
    return bracket


def _save_results(
    bracket: Bracket, before: Draw, after: Draw, confirm: Confirmation, edited: int = 0
) -> str:
    """Writes what differs, once any loss is confirmed. Gives that loss, for the history."""
    cleared = [pairing for pairing in before.cleared_in(after) if pairing.number != edited]
    if cleared and confirm is not True and confirm != (warning := WouldClear(cleared)).token:
        raise warning
    if gone := dict(before.reports.items() - after.reports.items()):
        bracket.reports.filter(number__in=gone).delete()
    new = after.reports.items() - before.reports.items()
    insert_rows(Report, REPORT_COLUMNS, [(bracket.pk, number, *report) for number, report in new])
    return "".join(f". Cleared {pairing}" for pairing in cleared)


def _current(bracket: Bracket) -> Draw:
    if not Bracket.objects.filter(pk=bracket.pk).exists():
        raise Refused("Someone else has deleted this bracket.")
    return bracket.draw()


def report(
    bracket: Bracket,
    number: int,
    winner: int | None,
    score: str = "",
    *,
    by: str,
    version: str | None = None,
    confirm: Confirmation = False,
) -> Pairing:
    """Reports, corrects or, with no winner, removes a result. `winner` is an entrant's id."""
    with writing():
        # A first result clears nothing, so it need not hold the lock while all the rest is played.
        if winner and (old := bracket.open_match(number)) and version in (None, old.version):
            new = old.won_by(winner, score)
            insert_rows(Report, REPORT_COLUMNS, [(bracket.pk, number, *(new.report or ()))])
            record(by, f"Reported a match in {bracket}", str(old), str(new))
            return new
        before = _current(bracket)
        old = before.match(number)
        if version not in (None, old.version):
            if old.report and old.report[2:4] == (winner, scores.checked(score)):
                return old  # A retry, or two people with the same news.
            raise Refused(f"Someone else has changed this match. It now reads “{old.summary}”.")
        after = before.with_result(number, winner, score)
        new = after.match(number)
        lost = _save_results(bracket, before, after, confirm, number)
        what = "Corrected" if old.report else "Reported"
        record(by, f"{what} a match in {bracket}", str(old), f"{new}{lost}")
        return new


def set_withdrawn(
    bracket: Bracket, entrant_id: int, withdrawn: bool, *, by: str, confirm: Confirmation = False
) -> None:
    with writing():
        before = _current(bracket)
        for entrant in bracket.entrants.filter(pk=entrant_id, withdrawn=not withdrawn):
            lost = _save_results(
                bracket, before, before.with_withdrawal(entrant_id, withdrawn), confirm
            )
            entrant.withdrawn = withdrawn
            entrant.save()
            states = [f"{entrant} is in", f"{entrant} has withdrawn"][:: 1 if withdrawn else -1]
            what = "Withdrew an entrant from" if withdrawn else "Reinstated an entrant in"
            record(by, f"{what} {bracket}", states[0], states[1] + lost)


def seeding_version(draw: Draw) -> str:
    return hashlib.sha256(repr([e.id for e in draw.entrants]).encode()).hexdigest()[:16]


def reseed(
    bracket: Bracket,
    spelled: Sequence[str],
    *,
    by: str,
    version: str | None = None,
    confirm: Confirmation = False,
) -> None:
    """Makes these the entrants, best seed first: it reorders, adds and removes."""
    with writing():
        before = _current(bracket)
        build(len(spelled), bracket.format)
        old, people = list(bracket.entrants.select_related("player")), identify(spelled)
        # Two entrants may have come to share a name, and a guest may have become a player.
        known, by_name = Player.by_key(), defaultdict(list)
        for entrant in sorted(old, key=lambda entrant: bool(entrant.player)):
            by_name[names.key(str(known.get(names.key(str(entrant)), entrant)))].append(entrant)
        entrants = [
            same.pop()
            if (same := by_name[names.key(name)])
            else Entrant(bracket=bracket, player=player, guest_name="" if player else name)
            for name, player in people
        ]
        if entrants == old:
            return
        if version not in (None, seeding_version(before)):
            raise Refused("Someone else has changed the entrants. Reload to see their list.")
        described = bracket.describe()
        # An imported first round keeps its own pattern while its size does.
        positions = [e.position for e in old] if len(old) == len(entrants) else count(1)
        for seed, (entrant, position) in enumerate(zip(entrants, positions, strict=False), 1):
            entrant.seed, entrant.position = seed, position
        entrants.sort(key=lambda entrant: entrant.position)
        update_rows(
            Entrant, ["seed", "position"], [(e.seed, e.position, e.pk) for e in entrants if e.pk]
        )
        Entrant.objects.bulk_create(entrant for entrant in entrants if not entrant.pk)
        lineup = [play.Entrant(e.pk, str(e), e.seed, e.withdrawn) for e in entrants]
        lost = _save_results(bracket, before, before.with_lineup(lineup), confirm)
        Entrant.objects.filter(pk__in=[e.pk for gone in by_name.values() for e in gone]).delete()
        record(by, "Reseeded a bracket", described, bracket.describe() + lost)


def qualifying_notice(bracket: Bracket) -> str:
    """Says so if the season, as it now stands, would send other players."""
    if not (bracket.season and bracket.qualifiers):
        return ""
    sent = {
        p.merged_into_id or p.pk: p.name for p in Player.objects.filter(pk__in=bracket.qualifiers)
    }
    return seasons.qualifying_notice(bracket.season, sent)
