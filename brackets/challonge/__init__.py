"""Tournaments in the shape of Challonge's v1 API, in and out."""

from datetime import UTC, datetime
from typing import NamedTuple

from django.utils.translation import gettext as _

from brackets.challonge import elimination, parsing, stages
from brackets.challonge.shape import Participant, Settings, TheirTournament
from brackets.challonge.writing import write as write
from brackets.engine.play import Entrant, Tournament
from brackets.engine.structure import Format
from league.errors import Refused
from league.rules import names

MAX_BYTES = 40_000_000
TYPES = {"single elimination": True, "double elimination": False}
ROUND_ROBIN = "round robin"


class Imported(NamedTuple):
    name: str
    tournament: Tournament
    began_at: datetime | None
    is_private: bool


def _has_groups() -> Refused:
    return Refused(_("This tournament has group stages, which we cannot import."))


def _format(kind: Settings) -> Format:
    if kind.opening_stage and kind.tournament_type not in TYPES:
        return Format()
    if kind.tournament_type not in (*TYPES, ROUND_ROBIN):
        message = _(
            "This is a %(type)s tournament. "
            "We import single elimination, double elimination and round robin."
        )
        raise Refused(message % {"type": names.shown(kind.tournament_type[:40])})
    if kind.group_stages_enabled and not kind.opening_stage:
        raise _has_groups()
    if kind.tournament_type == ROUND_ROBIN:
        return Format()
    if TYPES[kind.tournament_type]:
        return Format(single=True, third_place=bool(kind.hold_third_place_match))
    if kind.grand_finals_modifier not in (None, "", "single match"):
        raise Refused(_("This tournament skips its grand final, which we do not run."))
    return Format(reset=not kind.grand_finals_modifier)


def _parse(content: bytes) -> tuple[TheirTournament, Format]:
    if len(content) > MAX_BYTES:
        raise Refused(
            _("The file is larger than the limit of %(size)s MB.") % {"size": MAX_BYTES // 10**6}
        )
    fields = parsing.tournament_in(content)
    # The format first: a Swiss tournament should be told so, whatever else it lacks.
    format = _format(parsing.checked(Settings, fields))
    return parsing.checked(TheirTournament, fields), format


def _began_at(settings: Settings) -> datetime | None:
    try:
        moment = datetime.fromisoformat(settings.started_at)
    except (TypeError, ValueError):
        return None
    if not 1900 <= moment.year <= 2200:
        return None
    return moment.replace(microsecond=0, tzinfo=moment.tzinfo or UTC)


def _require_same_ranks(people: list[Participant], tournament: Tournament) -> None:
    """Challonge can rank a round robin in ways that we cannot, and a season pays by rank."""
    theirs = {person.id: person.final_rank for person in people}
    ours = tournament.ranks.items()
    if moved := [e.name for e, rank in ours if theirs[e.id] not in (None, rank, str(rank))]:
        message = _(
            "The file's final rank for %(names)s does not follow from its results, by the "
            "points and tiebreaks that we can work out."
        )
        raise Refused(message % {"names": names.listed(moved)})


def load(content: bytes) -> Imported:
    """The tournament, with its results played on our own bracket."""
    theirs, format = _parse(content)
    matches = [wrapped.match for wrapped in theirs.matches]
    if any(match.group_id for match in matches) and not theirs.opening_stage:
        raise _has_groups()
    seated = {slot.player for match in matches for slot in match.slots}
    people = sorted((wrapped.participant for wrapped in theirs.participants), key=lambda p: p.seed)
    if not theirs.opening_stage:  # In a Swiss of ours, someone may leave before being paired.
        people = [
            p for p in people if p.id in seated or not (p.on_waiting_list or p.active is False)
        ]
    entrants = {
        p.id: Entrant(p.id, names.checked(p.called), seed, p.active is False)
        for seed, p in enumerate(people, 1)
    }
    if len(entrants) < len(people):
        raise Refused(_("Two participants in the file have the same id."))
    if theirs.opening_stage or theirs.tournament_type == ROUND_ROBIN:
        tournament: Tournament = stages.play(theirs, format, entrants)
        _require_same_ranks(people, tournament)
    else:
        tournament = elimination.play(format, entrants, matches)
    name = names.tidy(theirs.name or "")
    name = "" if names.is_blank(name) else name
    return Imported(name, tournament, _began_at(theirs), bool(theirs.private))


def read(content: bytes) -> tuple[str, Tournament]:
    imported = load(content)
    return imported.name, imported.tournament
