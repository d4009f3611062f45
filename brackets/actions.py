"""Making and running brackets. Each action takes the write lock, checks, writes and logs."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from brackets import events
from brackets.engine import play, scores
from brackets.engine.play import Draw, Pairing
from brackets.engine.structure import Format, build
from brackets.models import Bracket, Entrant, Report
from league import names, phrases, standings
from league.actions import seasons
from league.actions.conflicts import Stale, as_stored
from league.errors import Refused
from league.models import Player, Season, log, writing
from league.models.bulk import insert_rows, update_rows
from league.models.history import last_to_change, subject_of
from league.phrases import Fact

ENTRANT_COLUMNS = ("bracket_id", "player_id", "guest_name", "seed", "position", "withdrawn")
REPORT_COLUMNS = ("bracket_id", "number", "first_id", "second_id", "winner_id", "score", "forfeit")
# True agrees to anything. A form sends back the token of the warning that it showed.
Confirmation = bool | str


class WouldClear(Refused):
    """Asks before results are cleared, or the champion changes."""

    def __init__(self, cleared: list[Pairing], champion: str = "") -> None:
        self.cleared = [str(pairing) for pairing in cleared]
        self.champion = champion
        lines = [_("This would clear these results:"), *self.cleared] if cleared else []
        if champion:
            lines.append(champion)
        message = "".join(f"{line}\n" for line in lines)
        self.token = hashlib.sha256(message.encode()).hexdigest()[:16]
        super().__init__(message, "--yes to go ahead")


def identify(spelled: Sequence[str]) -> list[tuple[str, Player | None]]:
    """Each name, with the league player that it is, if any. A repeated one is refused."""
    known, seen, found = Player.by_key(), set(), []
    for name in map(names.checked, spelled):
        player = known.get(names.key(name))
        key = player.key if player else names.key(name)
        if key in seen:
            raise Refused(_("“%(name)s” is in the list twice.") % {"name": name})
        seen.add(key)
        found.append((player.name if player else name, player))
    return found


def preview(spelled: Sequence[str], format: Format) -> Draw:
    if len(spelled) == 1 and "," in spelled[0]:
        raise Refused(_("A bracket needs at least 2 entrants. Put each name on a line of its own."))
    build(len(spelled), format)  # Refuses too many before any is looked up.
    people = enumerate(identify(spelled), 1)
    return Draw([play.Entrant(seed, name, seed) for seed, (name, _player) in people], format, {})


def top_of(season: Season, size: int, chosen: Sequence[int] = ()) -> list[str]:
    return [line.name for line in seasons.qualifiers(season, size, chosen)]


def _require_valid(bracket: Bracket) -> None:
    if names.is_blank(bracket.name):
        raise Refused(_("Give the bracket a name."))
    if Bracket.objects.filter(slug=bracket.slug).exists():
        raise Refused(_("There is already a bracket “%(slug)s”.") % {"slug": bracket.slug})
    try:
        bracket.full_clean(exclude=["season", "qualifiers"])
    except ValidationError as error:
        raise Refused(" ".join(error.messages)) from error


def _qualifiers(season: Season, players: list[Player | None]) -> list[int]:
    """Who qualified, and not who came: a stand-in is no change to the standings."""
    entered = {player.pk for player in players if player}
    cut = standings.playoff_cut(season, len(entered) or len(players))
    level = sorted(cut.level, key=lambda line: line.player_id not in entered)
    return [line.player_id for line in cut.through + level[: cut.places_left]]


def _insert_reports(bracket: Bracket, reports: dict[int, play.Report]) -> None:
    rows = [(bracket.pk, number, *report) for number, report in reports.items()]
    insert_rows(Report, REPORT_COLUMNS, rows, moves=bracket.play_stamps())


def _store(bracket: Bracket, draw: Draw) -> None:
    """Saves a new bracket. The draw's entrants get their own ids here."""
    _require_valid(bracket)
    people = identify([entrant.name for entrant in draw.lineup])
    if bracket.season:
        bracket.qualifiers = _qualifiers(bracket.season, [player for _name, player in people])
    bracket.save()

    rows = []
    for position, (entrant, (name, player)) in enumerate(zip(draw.lineup, people, strict=True), 1):
        player_id = player.pk if player else None
        guest_name = "" if player else name
        rows.append((bracket.pk, player_id, guest_name, entrant.seed, position, entrant.withdrawn))
    insert_rows(Entrant, ENTRANT_COLUMNS, rows)

    stored = bracket.entrants.order_by("position").values_list("id", flat=True)
    ids = dict(zip([entrant.id for entrant in draw.lineup], stored, strict=True))
    reports = {
        number: old._replace(first=ids[old.first], second=ids[old.second], winner=ids[old.winner])
        for number, old in draw.reports.items()
    }
    _insert_reports(bracket, reports)


def create(bracket: Bracket, spelled: Sequence[str], *, by: str) -> None:
    """`spelled` is the entrants' names, best seed first."""
    with writing():
        _store(bracket, preview(spelled, bracket.format))
        log(by, events.BRACKET_MADE(), bracket, after=bracket.state())


def adopt(name: str, draw: Draw, slug: str, *, by: str) -> Bracket:
    """Stores a bracket that was read from a Challonge file."""
    name = slug if names.is_blank(name) else names.tidy(name)
    bracket = Bracket(name=name[:100], slug=slug, **draw.format._asdict())
    with writing():
        _store(bracket, draw)
        log(by, events.BRACKET_IMPORTED(), bracket, after=bracket.state())
    return bracket


def champion_change(before: Draw, after: Draw) -> str:
    """Says so if the champion would be another."""
    old, new = before.champion, after.champion
    if old and new:
        if old.id == new.id:
            return ""
        message = _("%(new)s would be the champion, in place of %(old)s.")
        return message % {"new": new.name, "old": old.name}
    if old:
        return _("%(old)s would no longer be the champion.") % {"old": old.name}
    if new:
        return _("%(new)s would be the champion.") % {"new": new.name}
    return ""


def _save_results(
    bracket: Bracket,
    before: Draw,
    after: Draw,
    confirm: Confirmation,
    guard_champion: bool,
    edited: int = 0,
) -> list[Fact]:
    """Writes what differs, once any loss is confirmed. Gives that loss, for the history."""
    cleared = [pairing for pairing in before.cleared_in(after) if pairing.number != edited]
    champion = champion_change(before, after)
    if cleared or (champion and guard_champion):
        warning = WouldClear(cleared, champion)
        if confirm not in (True, warning.token):
            raise warning
    gone = dict(before.reports.items() - after.reports.items())
    if gone:
        bracket.reports.filter(number__in=gone).delete()
    _insert_reports(bracket, dict(after.reports.items() - before.reports.items()))
    return [events.cleared(match=state) for state in bracket.match_states(cleared)]


def _with_loss(state: Fact, lost: list[Fact]) -> Fact:
    return phrases.sentences(parts=[state, *lost]) if lost else state


def _match_subject(bracket: Bracket, number: int) -> str:
    return f"{subject_of(bracket)} match {number}"


def _log_match(bracket: Bracket, old: Pairing, new: Pairing, lost: list[Fact], by: str) -> None:
    event = events.MATCH_CORRECTED if old.report else events.MATCH_REPORTED
    before, after = bracket.match_states([old, new])
    subject = _match_subject(bracket, old.number)
    log(by, event(bracket=bracket.mention()), subject, before=before, after=_with_loss(after, lost))


def _changed_meanwhile(bracket: Bracket, stored: Pairing, version: str) -> Stale:
    message = _("Someone else has changed this match. It now reads “%(summary)s”.")
    message %= {"summary": stored.summary}
    if not stored.has_players_of(version):
        return Stale(message)  # A result between other players cannot replace this one.
    return Stale(message, stored.version, last_to_change(_match_subject(bracket, stored.number)))


def _says(pairing: Pairing, winner: int | None, score: str) -> bool:
    if not pairing.report:
        return False
    return pairing.report.winner == winner and pairing.report.score == scores.checked(score)


def report(
    bracket: Bracket,
    number: int,
    winner: int | None,
    score: str = "",
    *,
    by: str,
    version: str | None = None,
    confirm: Confirmation = False,
    guard_champion: bool = False,
) -> Pairing:
    """Reports, corrects or, with no winner, removes a result. `winner` is an entrant's id.

    With `guard_champion`, a change of champion needs confirming even if it clears nothing.
    """
    with writing():
        # A first result clears nothing, so it need not hold the lock while all the rest is played.
        old = bracket.open_match(number)
        if winner and old and version in (None, old.version):
            new = old.won_by(winner, score)
            assert new.report
            _insert_reports(bracket, {number: new.report})
            _log_match(bracket, old, new, [], by)
            return new

        before = as_stored(bracket).draw()
        old = before.match(number)
        if version is not None and version != old.version:
            if _says(old, winner, score):
                return old  # A retry, or two people with the same news.
            raise _changed_meanwhile(bracket, old, version)
        after = before.with_result(number, winner, score)
        new = after.match(number)
        guard_champion = guard_champion and old.report is not None  # A first result is no change.
        lost = _save_results(bracket, before, after, confirm, guard_champion, edited=number)
        _log_match(bracket, old, new, lost, by)
        return new


def set_withdrawn(
    bracket: Bracket,
    entrant_id: int,
    withdrawn: bool,
    *,
    by: str,
    confirm: Confirmation = False,
    guard_champion: bool = False,
) -> None:
    with writing():
        before = as_stored(bracket).draw()
        entrant = bracket.entrants.filter(pk=entrant_id).first()
        if not entrant or entrant.withdrawn == withdrawn:
            return
        after = before.with_withdrawal(entrant_id, withdrawn)
        lost = _save_results(bracket, before, after, confirm, guard_champion)
        was = entrant.state()
        entrant.withdrawn = withdrawn
        entrant.save()
        event = events.WITHDREW if withdrawn else events.REINSTATED
        now = _with_loss(entrant.state(), lost)
        log(by, event(bracket=bracket.mention()), entrant, before=was, after=now)


def seeding_version(draw: Draw) -> str:
    ids = [entrant.id for entrant in draw.entrants]
    return hashlib.sha256(repr(ids).encode()).hexdigest()[:16]


def _entrants_called(spelled: Sequence[str], old: list[Entrant], bracket: Bracket) -> list[Entrant]:
    """The old entrant of each name, or else a new one that is not saved yet."""
    # Two entrants may have come to share a name, and a guest may have become a player.
    known = Player.by_key()
    by_key = defaultdict(list)
    for entrant in sorted(old, key=lambda entrant: bool(entrant.player)):
        key = names.key(str(entrant))
        player = known.get(key)
        by_key[player.key if player else key].append(entrant)

    entrants = []
    for name, player in identify(spelled):
        if namesakes := by_key[names.key(name)]:
            entrants.append(namesakes.pop())
        else:
            guest_name = "" if player else name
            entrants.append(Entrant(bracket=bracket, player=player, guest_name=guest_name))
    return entrants


def _save_seeds(entrants: list[Entrant], old: list[Entrant]) -> list[play.Entrant]:
    """Both lists are best seed first. Gives the new lineup."""
    positions = list(range(1, len(entrants) + 1))
    if len(old) == len(entrants):  # An imported first round keeps its pattern while its size does.
        positions = [entrant.position for entrant in old]
    for seed, (entrant, position) in enumerate(zip(entrants, positions, strict=True), 1):
        entrant.seed, entrant.position = seed, position
    placed = sorted(entrants, key=lambda entrant: entrant.position)
    moved = [(entrant.seed, entrant.position, entrant.pk) for entrant in placed if entrant.pk]
    update_rows(Entrant, ["seed", "position"], moved)
    Entrant.objects.bulk_create(entrant for entrant in placed if not entrant.pk)
    return [
        play.Entrant(entrant.pk, str(entrant), entrant.seed, entrant.withdrawn)
        for entrant in placed
    ]


def reseed(
    bracket: Bracket,
    spelled: Sequence[str],
    *,
    by: str,
    version: str | None = None,
    confirm: Confirmation = False,
    guard_champion: bool = False,
) -> None:
    """Makes these the entrants, best seed first: it reorders, adds and removes."""
    with writing():
        bracket = as_stored(bracket)
        before = bracket.draw()
        build(len(spelled), bracket.format)  # Refuses too many before any is looked up.
        old = list(bracket.entrants.select_related("player"))
        entrants = _entrants_called(spelled, old, bracket)
        if entrants == old:
            return
        if version not in (None, seeding_version(before)):
            message = _("Someone else has changed the entrants. They are now %(names)s.")
            raise Stale(message % {"names": names.listed(old)}, who=last_to_change(bracket))

        was = bracket.state()
        after = before.with_lineup(_save_seeds(entrants, old))
        lost = _save_results(bracket, before, after, confirm, guard_champion)
        removed = {entrant.pk for entrant in old} - {entrant.pk for entrant in entrants}
        Entrant.objects.filter(pk__in=removed).delete()
        now = _with_loss(bracket.state(), lost)
        log(by, events.BRACKET_RESEEDED(), bracket, before=was, after=now)


def qualifying_notice(bracket: Bracket) -> str:
    """Says so if the season, as it now stands, would send other players."""
    if not (bracket.season and bracket.qualifiers):
        return ""
    players = Player.objects.filter(pk__in=bracket.qualifiers)
    sent = {player.merged_into_id or player.pk: player.name for player in players}
    return seasons.qualifying_notice(bracket.season, sent)
