"""A bracket, in the shape of Challonge's v1 API."""

import json
from datetime import datetime
from typing import Any

from brackets.challonge.schema import Bye, OurStage
from brackets.challonge.stages import TIEBREAKS
from brackets.engine.opening import Opening, Tiebreak
from brackets.engine.play import Pairing, State, Tournament
from brackets.engine.stages import StagedTournament

TIEBREAK_NAMES = {ours: name for name, ours in TIEBREAKS.items()} | {
    Tiebreak.DIFFERENCE: "points difference",
    Tiebreak.SCORED: "points scored",
}


def _has_groups(opening: Opening) -> bool:
    """Challonge's name for pools, and for any stage before an elimination."""
    return opening.pools > 1 or bool(opening.advance)


def _in_group(number: int | None) -> dict[str, int]:
    return {"group_id": number} if number else {}


def _match(pairing: Pairing, group_ids: dict[str, int]) -> dict[str, Any]:
    """A tie is complete, and has no winner."""
    match: dict[str, Any] = {
        "id": pairing.number,
        "identifier": pairing.match.letter,
        "suggested_play_order": pairing.number,
        "round": pairing.match.round,
        **_in_group(group_ids.get(pairing.match.pool)),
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
    return match


def _our_stage(tournament: StagedTournament) -> OurStage:
    opening = tournament.opening
    return OurStage(
        kind=opening.kind,
        pools=opening.pools,
        rounds=opening.rounds,
        advance=opening.advance,
        match_points=",".join(map(str, opening.match_points)),
        tiebreaks=list(opening.chosen_tiebreaks),
        ranked_by=opening.ranked_by,
        byes=[Bye(round=bye.round, participant_id=bye.first) for bye in tournament.byes],
    )


def _opening_settings(tournament: StagedTournament) -> dict[str, Any]:
    opening = tournament.opening
    prefix = "pts_for_match" if opening.is_swiss else "rr_pts_for_match"
    settings: dict[str, Any] = {
        "group_stages_enabled": _has_groups(opening),
        "ranked_by": TIEBREAK_NAMES[opening.ranked_by] if opening.ranked_by else "custom",
        f"{prefix}_win": str(opening.match_points.win),
        f"{prefix}_tie": str(opening.match_points.draw),
        f"{prefix}_loss": str(opening.match_points.loss),
        "tie_breaks": [TIEBREAK_NAMES[tiebreak] for tiebreak in opening.tiebreaks],
        "opening_stage": _our_stage(tournament).model_dump(),
    }
    if opening.is_swiss:
        settings["swiss_rounds"] = opening.rounds
    if not opening.advance:  # Otherwise the type is the last stage's.
        settings["tournament_type"] = "swiss" if opening.is_swiss else "round robin"
    return settings


def write_tournament(
    name: str, tournament: Tournament, began_at: datetime | None = None, private: bool = False
) -> str:
    pools = (
        tournament.pools
        if isinstance(tournament, StagedTournament) and _has_groups(tournament.opening)
        else []
    )
    group_ids = {pool.name: number for number, pool in enumerate(pools, 1)}
    group_of = {member: group_ids[pool.name] for pool in pools for member in pool.members}
    participants = [
        {
            "id": entrant.id,
            "name": entrant.name,
            "seed": entrant.seed,
            "final_rank": tournament.ranks.get(entrant),
            "active": not entrant.withdrawn,
            **_in_group(group_of.get(entrant)),
        }
        for entrant in tournament.entrants
    ]
    needed = [pairing for pairing in tournament.matches if pairing.state is not State.NOT_NEEDED]
    single, third_place, reset = tournament.format
    theirs = {
        "name": name,
        "private": private,
        "state": "complete" if tournament.is_over else "underway",
        **({"started_at": began_at.isoformat()} if began_at else {}),
        "tournament_type": "single elimination" if single else "double elimination",
        "grand_finals_modifier": None if single or reset else "single match",
        "hold_third_place_match": third_place,
        **(_opening_settings(tournament) if isinstance(tournament, StagedTournament) else {}),
        "participants": [{"participant": participant} for participant in participants],
        "matches": [{"match": _match(pairing, group_ids)} for pairing in needed],
    }
    return json.dumps({"tournament": theirs}, ensure_ascii=False, indent=1)
