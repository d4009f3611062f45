"""Tournaments in the shape of Challonge's v1 API, in and out."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from brackets.engine import scores
from brackets.engine.play import Draw, Entrant, Report, State
from brackets.engine.structure import Format, Match, Side, build
from league import names
from league.errors import Refused
from league.sheets import grid
from league.translation import gettext as _

MAX_BYTES = 30_000_000
# How three refusals begin in English, for programs that tell them apart.
NOT_OURS = "The file's bracket is not the one that we build"
TYPES = {"single elimination": True, "double elimination": False}


class _Participant(BaseModel):
    id: int
    seed: int
    name: str | None = None
    display_name: str | None = None
    active: bool | None = None
    on_waiting_list: bool | None = None


class _Slot(NamedTuple):
    source: int | None  # The earlier match.
    takes_loser: bool
    player: int | None


class _Match(BaseModel):
    id: int
    identifier: str
    round: int
    state: str = ""
    winner_id: int | None = None
    scores_csv: str | None = None
    forfeited: bool | None = None
    group_id: int | None = None
    player1_id: int | None = None
    player2_id: int | None = None
    player1_prereq_match_id: int | None = None
    player2_prereq_match_id: int | None = None
    player1_is_prereq_match_loser: bool | None = None
    player2_is_prereq_match_loser: bool | None = None

    @property
    def slots(self) -> list[_Slot]:
        return [
            _Slot(
                self.player1_prereq_match_id,
                bool(self.player1_is_prereq_match_loser),
                self.player1_id,
            ),
            _Slot(
                self.player2_prereq_match_id,
                bool(self.player2_is_prereq_match_loser),
                self.player2_id,
            ),
        ]


class _Kind(BaseModel):
    name: str | None = None
    tournament_type: str
    grand_finals_modifier: str | None = None
    hold_third_place_match: bool | None = None
    group_stages_enabled: bool | None = None


class _WrappedParticipant(BaseModel):
    participant: _Participant


class _WrappedMatch(BaseModel):
    match: _Match


class _Tournament(_Kind):
    participants: list[_WrappedParticipant]
    matches: list[_WrappedMatch]


class _Head(BaseModel):
    tournament: _Kind


class _File(BaseModel):
    tournament: _Tournament


def _format(kind: _Kind) -> Format:
    if kind.tournament_type not in TYPES:
        message = _("This is a %(type)s tournament. We run single and double elimination.")
        raise Refused(message % {"type": names.shown(kind.tournament_type[:40])})
    if kind.group_stages_enabled:
        raise Refused(_("This tournament has group stages, which we do not run."))
    if TYPES[kind.tournament_type]:
        return Format(single=True, third_place=bool(kind.hold_third_place_match))
    if kind.grand_finals_modifier not in (None, "", "single match"):
        raise Refused(_("This tournament skips its grand final, which we do not run."))
    return Format(reset=not kind.grand_finals_modifier)


def _parse(content: bytes) -> tuple[_Tournament, Format]:
    if len(content) > MAX_BYTES:
        raise Refused(
            _("The file is larger than the limit of %(size)s MB.") % {"size": MAX_BYTES // 10**6}
        )
    try:
        text = grid.decode(content)
        # The format first: a Swiss tournament should be told so, whatever else it lacks.
        format = _format(_Head.model_validate_json(text).tournament)
        return _File.model_validate_json(text).tournament, format
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or _("the file")
        raise Refused(
            _(
                "This is not a Challonge tournament with its participants and matches "
                "(%(where)s: %(fault)s)."
            )
            % {"where": where, "fault": names.tidy(fault["msg"])}
        ) from error
    except Refused as refusal:
        if refusal.flag:  # It asks for an encoding, which JSON does not have.
            raise Refused(_("The file is not JSON text.")) from refusal
        raise


def _paired(ours: Sequence[Match], theirs: list[_Match]) -> dict[Match, _Match]:
    """Each of our matches beside the file's. Challonge leaves out a reset that was not needed."""
    by_letter = {"third" if m.round == 0 else m.identifier: m for m in theirs}
    paired = {}
    for match in ours:
        if found := by_letter.get("third" if match.side is Side.THIRD else match.letter):
            paired[match] = found
        elif match.side is not Side.RESET:
            message = _(
                "The file's bracket is not the one that we build: it has no match %(match)s."
            )
            raise Refused(message % {"match": match.letter})
    if len({match.id for match in paired.values()}) != len(theirs):
        raise Refused(
            _("The file's bracket is not the one that we build: it has matches that ours has not.")
        )
    return paired


def _lineup(paired: dict[Match, _Match], entrants: dict[int, Entrant]) -> list[Entrant]:
    """Checks that the two graphs are one, and reads off who starts where."""
    at: dict[int, int | None] = {}
    for ours, theirs in paired.items():
        our_feeds = sorted((paired[s.source].id, s.loser) for s in ours.slots if s.source)
        their_feeds = sorted(
            (s.source, s.takes_loser) for s in theirs.slots if s.source is not None
        )
        if ours.side is Side.RESET:  # Its slots come in either order, and hold the same two anyway.
            same = [source for source, loser in our_feeds] == [
                source for source, loser in their_feeds
            ]
        else:
            same = our_feeds == their_feeds
        if not same:
            message = _(
                "The file's bracket is not the one that we build: "
                "match %(match)s is fed by other matches."
            )
            raise Refused(message % {"match": ours.letter})
        positions = [slot.seed for slot in ours.slots if slot.seed]
        starters = [slot.player for slot in theirs.slots if slot.source is None]
        at.update(zip(positions, starters, strict=True))
    if set(at.values()) != entrants.keys():
        raise Refused(_("The file's first round does not seat each of its participants once."))
    return [entrants[at[position] or 0] for position in sorted(at)]


def _reports(paired: dict[Match, _Match], entrants: dict[int, Entrant]) -> dict[int, Report]:
    reports = {}
    for ours, theirs in paired.items():
        first, second, winner = theirs.player1_id, theirs.player2_id, theirs.winner_id
        if winner is None:
            if theirs.state == "complete" and ours.side is not Side.RESET:
                message = _("Match %(match)s is complete, and has no winner.")
                raise Refused(message % {"match": ours.letter})
            continue
        if first not in entrants or second not in entrants or winner not in (first, second):
            message = _("The winner of match %(match)s is not one of its two players.")
            raise Refused(message % {"match": ours.letter})
        score = scores.checked(theirs.scores_csv or "")
        left = [player for player in (first, second) if entrants[player].withdrawn]
        # A plain forfeit follows from the withdrawal, so that reinstating takes it back.
        if not (theirs.forfeited and not score and len(left) == 1 and winner not in left):
            reports[ours.number] = Report(first, second, winner, score, bool(theirs.forfeited))
    return reports


def read(content: bytes) -> tuple[str, Draw]:
    """The tournament's name, and its results played on our own bracket."""
    tournament, format = _parse(content)
    matches = [wrapped.match for wrapped in tournament.matches]
    if any(match.group_id for match in matches):
        raise Refused(_("This tournament has group stages, which we do not run."))
    seated = {slot.player for match in matches for slot in match.slots}
    people = sorted(
        (wrapped.participant for wrapped in tournament.participants), key=lambda p: p.seed
    )
    people = [p for p in people if p.id in seated or not (p.on_waiting_list or p.active is False)]
    entrants = {
        p.id: Entrant(p.id, names.checked(p.name or p.display_name or ""), seed, p.active is False)
        for seed, p in enumerate(people, 1)
    }
    if len(entrants) < len(people):
        raise Refused(_("Two participants in the file have the same id."))
    format = format._replace(third_place=format.third_place and len(entrants) >= 4)
    ours = build(len(entrants), format)
    name = names.tidy(tournament.name or "")
    if names.is_blank(name):
        name = ""
    if not matches:  # It has not been started.
        return name, Draw(list(entrants.values()), format, {})

    paired = _paired(ours, matches)
    draw = Draw(_lineup(paired, entrants), format, _reports(paired, entrants))
    for match, theirs in paired.items():
        pairing = draw.match(match.number)
        players = {player and player.id for player in pairing.players}
        if theirs.winner_id is not None and players != {theirs.player1_id, theirs.player2_id}:
            message = _("The players of match %(match)s do not follow from the results before it.")
            raise Refused(message % {"match": match.letter})
    return name, draw


def write(name: str, draw: Draw) -> str:
    participants = [
        {
            "id": e.id,
            "name": e.name,
            "seed": e.seed,
            "final_rank": draw.ranks.get(e),
            "active": not e.withdrawn,
        }
        for e in draw.entrants
    ]
    matches = []
    for pairing in draw.matches:
        if pairing.state is State.NOT_NEEDED:
            continue
        match: dict[str, Any] = {
            "id": pairing.number,
            "identifier": pairing.match.letter,
            "suggested_play_order": pairing.number,
            "round": pairing.match.round,
            "state": "complete" if pairing.is_done else pairing.state.value,
            "winner_id": pairing.winner and pairing.winner.id,
            "loser_id": pairing.loser and pairing.loser.id,
            "scores_csv": pairing.score,
            "forfeited": pairing.forfeit or None,
        }
        for side, player, slot in zip((1, 2), pairing.players, pairing.match.slots, strict=True):
            match[f"player{side}_id"] = player and player.id
            match[f"player{side}_prereq_match_id"] = slot.source and slot.source.number
            match[f"player{side}_is_prereq_match_loser"] = slot.loser
        matches.append(match)
    single, third_place, reset = draw.format
    tournament = {
        "name": name,
        "state": "complete" if draw.is_over else "underway",
        "tournament_type": "single elimination" if single else "double elimination",
        "grand_finals_modifier": None if single or reset else "single match",
        "hold_third_place_match": third_place,
        "participants": [{"participant": participant} for participant in participants],
        "matches": [{"match": match} for match in matches],
    }
    return json.dumps({"tournament": tournament}, ensure_ascii=False, indent=1)
