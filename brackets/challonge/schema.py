"""The fields that we read. Those typed `Any` are checked where they are needed."""

from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, FailFast, Field, field_validator

from brackets.engine.opening import Kind, Tiebreak
from league.rules import names

LONGEST_TEXT = 1000


class _Record(BaseModel):
    @field_validator("*", mode="before")
    @classmethod
    def _is_short(cls, given: Any) -> Any:
        """Pydantic's own limit also refuses half a character, which a name may lose instead."""
        if isinstance(given, str) and len(given) > LONGEST_TEXT:
            raise ValueError("Too long")
        return given


class Participant(_Record):
    id: int
    seed: int
    name: str | None = None
    display_name: str | None = None
    username: str | None = None
    challonge_username: str | None = None
    active: bool | None = None
    on_waiting_list: bool | None = None
    final_rank: Any = None

    @property
    def called(self) -> str:
        """Who signed up with an account may have no name but that account's."""
        known_as = (self.name, self.display_name, self.username, self.challonge_username)
        return next((name for name in known_as if name and not names.is_blank(name)), "")


class _Slot(NamedTuple):
    source: int | None  # The earlier match.
    takes_loser: bool
    player: int | None


class TheirMatch(_Record):
    id: int
    identifier: str
    round: int
    state: str = ""
    winner_id: int | None = None
    scores_csv: str | None = None
    forfeited: bool | None = None
    group_id: int | None = None
    suggested_play_order: Any = None
    player1_id: int | None = None
    player2_id: int | None = None
    player1_prereq_match_id: int | None = None
    player2_prereq_match_id: int | None = None
    player1_is_prereq_match_loser: bool | None = None
    player2_is_prereq_match_loser: bool | None = None

    @property
    def letter(self) -> str:
        return names.shown(self.identifier[:10])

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


class Bye(_Record):
    round: int
    participant_id: int


class OurStage(_Record):
    """What our own export adds, since Challonge's fields cannot say it."""

    kind: Kind
    pools: int
    rounds: int
    advance: int
    match_points: str
    tiebreaks: Annotated[list[Tiebreak], FailFast()]
    ranked_by: Tiebreak | None
    byes: Annotated[list[Bye], FailFast()]


class Settings(_Record):
    name: str | None = None
    private: bool | None = None
    tournament_type: Annotated[str, AfterValidator(names.key)]
    grand_finals_modifier: str | None = None
    hold_third_place_match: bool | None = None
    group_stages_enabled: bool | None = None
    started_at: Any = None
    opening_stage: OurStage | None = None


class TheirTournament(Settings):
    participants: Annotated[list[Participant], FailFast()]
    matches: Annotated[list[TheirMatch], FailFast()]
    ranked_by: str | None = None
    tie_breaks: list[str | None] | None = Field(None, max_length=20)
    rr_pts_for_match_win: Any = None
    rr_pts_for_match_tie: Any = None
    rr_pts_for_match_loss: Any = None  # Ours alone: on Challonge a loss gives nothing.
    rr_pts_for_game_win: float | None = None
    rr_pts_for_game_tie: float | None = None
