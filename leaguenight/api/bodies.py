"""What a write may send."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from ninja.parser import Parser
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import PydanticCustomError, from_json

from brackets.engine.scores import MAX_LENGTH as LONGEST_SCORE
from league.models.moments import not_ahead, plausible
from league.rules import names
from league.rules.scores import MOST_DECIMALS, MOST_DIGITS
from league.rules.scoring import FEWEST_SEATS, LARGEST_SIDE, MOST_SEATS
from leaguenight.api.responses import Presence

LARGEST_BODY = 1_000_000
MOST_MULTIPLIER = 1000
NUMBER = rf"-?[0-9]{{1,{MOST_DIGITS}}}(\.[0-9]{{1,{MOST_DECIMALS}}})?"


class JsonParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        """Unlike `json`, it refuses NaN, half a character and deep nesting, and says where."""
        return from_json(request.body, allow_inf_nan=False)


def _wrong(message: str) -> PydanticCustomError:
    return PydanticCustomError("value_error", "{message}", {"message": message})


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise _wrong("Text cannot hold a NUL character")
    return text


def _number(given: Any) -> Decimal:
    if type(given) in (int, float) and abs(given) < 10**MOST_DIGITS:
        given = f"{Decimal(str(given)):f}"
    if not (isinstance(given, str) and re.fullmatch(NUMBER, given)):
        raise _wrong(f"Give a number of at most {MOST_DIGITS} digits and {MOST_DECIMALS} decimals")
    return Decimal(given) + 0  # The sum has no negative zero.


def _multiplier(given: Any) -> Decimal:
    if not 0 <= (number := _number(given)) <= MOST_MULTIPLIER:
        raise _wrong(f"A multiplier is from 0 to {MOST_MULTIPLIER}")
    return number


def _place(given: Any) -> Any:
    if given != "DNF" and not (type(given) is int and 1 <= given <= MOST_SEATS):
        raise _wrong(f'A place is a whole number from 1 to {MOST_SEATS}, or "DNF"')
    return given


def _side(given: Any) -> str:
    label = names.key(str(given)) if type(given) in (int, str) else ""
    if not 1 <= len(label) <= names.MAX_LENGTH:
        raise _wrong(f"A side is a whole number, or text of 1 to {names.MAX_LENGTH} characters")
    return label


def _moment(given: Any) -> datetime:
    unreadable = _wrong("Give a date and a time with its zone, such as 2026-01-05T19:00:00Z")
    try:
        moment = datetime.fromisoformat(given)
        if not moment.tzinfo:
            raise unreadable
        plausible(moment)
        not_ahead(moment)
    except (TypeError, ValueError):
        raise unreadable from None
    except ValidationError as error:
        raise _wrong(error.messages[0].rstrip(".")) from None
    return moment.astimezone(UTC)


def _as_number_or_text(**limits: int) -> WithJsonSchema:
    text = {"type": "string", "pattern": f"^{NUMBER}$"}
    return WithJsonSchema({"anyOf": [{"type": "number", **limits}, text]})


_PLAIN = AfterValidator(_without_nul)
Name = Annotated[str, Field(min_length=1, max_length=names.MAX_LENGTH), _PLAIN]
Label = Annotated[str, Field(max_length=80), _PLAIN]
Count = Annotated[int, Field(ge=0, le=9999)]
Score = Annotated[
    Decimal,
    PlainValidator(_number),
    _as_number_or_text(exclusiveMinimum=-(10**MOST_DIGITS), exclusiveMaximum=10**MOST_DIGITS),
]
Multiplier = Annotated[
    Decimal, PlainValidator(_multiplier), _as_number_or_text(minimum=0, maximum=MOST_MULTIPLIER)
]
Place = Annotated[
    int | Literal["DNF"],
    PlainValidator(_place),
    WithJsonSchema(
        {"anyOf": [{"type": "integer", "minimum": 1, "maximum": MOST_SEATS}, {"const": "DNF"}]}
    ),
]
Side = Annotated[
    str,
    PlainValidator(_side),
    WithJsonSchema({"anyOf": [{"type": "integer"}, {"type": "string", "minLength": 1}]}),
]
Moment = Annotated[
    datetime, PlainValidator(_moment), WithJsonSchema({"type": "string", "format": "date-time"})
]
Seen = Annotated[
    str | None,
    Field(max_length=200, description="The `version` that you saw. Without it, yours replaces any"),
]


class Body(BaseModel):
    """A misspelt field is refused, and not left out of what is saved."""

    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _is_an_object(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise _wrong("Give a JSON object")
        return given


class CheckInIn(Body):
    player: Name = Field(description="A name. A new one makes a player, unless they are away")
    state: Presence = Field("here", description="`here` (the default), `sitting_out` or `away`")
    partners: list[Name] = Field(
        [], max_length=LARGEST_SIDE, description="Names that check in with them, as one fixed side"
    )


class RoundIn(Body):
    method: Literal["swiss", "balanced", "partners", "rank", "random", "rating"] = Field(
        description="`swiss`, `balanced`, `rank`, `random`, `rating` or, to rotate them, `partners`"
    )


class SeatIn(Body):
    player: Name = Field(description="A name. A new one makes a player")
    place: Place | None = Field(None, description='From 1, or "DNF". Left out, the scores decide')
    score: Score | None = Field(None, description="A number, or one as text")
    knockouts: Count | None = Field(None, description="From 0 to 9999")
    rebuys: Count | None = Field(None, description="From 0 to 9999")
    side: Side | None = Field(None, description="Any number or text that partners share")


class TableIn(Body):
    results: list[SeatIn] = Field(min_length=FEWEST_SEATS, max_length=MOST_SEATS)
    played_at: Moment | None = Field(None, description="With its zone. A new table's is now")
    multiplier: Multiplier | None = Field(None, description="2 for double points")
    game: Label | None = Field(None, description="At most 80 characters")
    venue: Label | None = Field(None, description="At most 80 characters")
    confirm: bool = Field(
        False,
        description="Save it in spite of an error that may be confirmed, such as `wrong_total`",
    )


class CorrectionIn(TableIn):
    results: list[SeatIn] = Field(min_length=1, max_length=MOST_SEATS)  # A bye has one.
    version: Seen = None


class MatchIn(Body):
    winner: Name | None = Field(None, description="The name of one of its two players")
    draw: bool = Field(False, description="In place of a winner, in a pool or a Swiss round")
    score: Annotated[str, Field(max_length=LONGEST_SCORE), _PLAIN] | None = Field(
        None, description="First slot first, such as 2-1 or 11-7,9-11,11-5"
    )
    confirm: bool = Field(False, description="Go ahead after `would_clear` or `score_disagrees`")
    version: Seen = None

    @model_validator(mode="after")
    def _has_one_outcome(self) -> Self:
        if self.draw == (self.winner is not None):
            raise _wrong('Give either a "winner" or "draw": true')
        return self
