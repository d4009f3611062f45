"""Reading a Challonge file: JSON or XML, with or without Challonge's wrappers."""

from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import ElementTree
from django.utils.translation import gettext as _
from pydantic import BaseModel, ValidationError

from brackets.challonge import elimination, stages
from brackets.challonge.schema import Participant, Settings, TheirTournament
from brackets.engine.play import Entrant, Tournament
from brackets.engine.structure import Format
from league.errors import Refused
from league.files import kinds
from league.files.kinds import Kind
from league.formats import thousands
from league.rules import names

Model = TypeVar("Model", bound=BaseModel)
MAX_BYTES = 40_000_000
TYPES = {"single elimination": True, "double elimination": False}
ROUND_ROBIN = "round robin"
LISTS = {"participants": "participant", "matches": "match"}
# What a file costs to read follows these counts more than its size.
MOST_VALUES = 2_000_000
MOST_ELEMENTS, MOST_ATTRIBUTES = 700_000, 1_000_000
MOST_RECORDS = 100_000


def _require_at_most(count: int, most: int, message: str) -> None:
    if count > most:
        raise Refused(message % {"most": thousands(most)})


def _require_small(content: bytes) -> None:
    """By counting signs, so that nothing is parsed first."""
    signs = content.replace(b"\0", b"")  # UTF-16 has them between.
    if kinds.is_markup(content):
        too_many = _("The file has more than the limit of %(most)s XML elements.")
        _require_at_most(signs.count(b"<") - signs.count(b"</"), MOST_ELEMENTS, too_many)
        too_many = _("The file has more than the limit of %(most)s XML attributes.")
        _require_at_most(signs.count(b"="), MOST_ATTRIBUTES, too_many)
    else:
        too_many = _("The file has more than the limit of %(most)s values.")
        _require_at_most(sum(map(signs.count, (b",", b"[", b"{"))), MOST_VALUES, too_many)


class _PlainTree(TreeBuilder):
    def start_ns(self, prefix: str, uri: str) -> None:
        raise ValueError("Challonge uses no namespace, and one is copied into every tag.")


def _value(element: Element) -> Any:
    """What the JSON has in this element's place."""
    kind, text = element.get("type"), (element.text or "").strip()
    if kind == "array" or element.tag in (*LISTS, "tournaments"):
        return [_value(child) for child in element]
    if len(element):
        return {child.tag.replace("-", "_"): _value(child) for child in element}
    if kind == "integer" and text.isdecimal():
        return int(text)
    return text or None


def _parsed_xml(content: bytes) -> Any:
    try:
        parser = ElementTree.XMLParser(target=_PlainTree(), forbid_dtd=True)
        parser.feed(content.lstrip())
        return _value(parser.close())
    except ParseError as error:
        raise kinds.damaged_at(error.position[0]) from error
    except (ValueError, LookupError, RecursionError) as error:
        raise Refused(_("This is not XML as Challonge writes it. Export it again.")) from error


def _unwrapped(record: Any, wrapper: str) -> Any:
    return record.get(wrapper, record) if isinstance(record, dict) else record


def _fields_in(content: bytes) -> dict[str, Any]:
    if (kind := kinds.of(content)) is not Kind.CHALLONGE:
        raise kind.misplaced()
    _require_small(content)
    found = _parsed_xml(content) if kinds.is_markup(content) else kinds.parsed_json(content)
    if isinstance(found, list):
        if len(found) != 1:
            raise Refused(_("This is a list of tournaments. Export one of them by itself."))
        [found] = found
    fields = _unwrapped(found, "tournament")
    if not isinstance(fields, dict):
        raise Kind.SHEET.misplaced()
    for name, wrapper in LISTS.items():
        if isinstance(fields.get(name), list):
            too_many = _("The file lists more than the limit of %(most)s participants or matches.")
            _require_at_most(len(fields[name]), MOST_RECORDS, too_many)
            fields[name] = [_unwrapped(record, wrapper) for record in fields[name]]
    return fields


def _problem(where: tuple[int | str, ...]) -> str:
    field = names.shown(str(where[-1] if where[0] in LISTS else where[0]))
    if where[0] in LISTS and len(where) > 1:
        if where[0] == "participants":
            message = _("Participant %(number)s in the file has no usable “%(field)s”.")
        else:
            message = _("Match %(number)s in the file has no usable “%(field)s”.")
        field = field if len(where) > 2 else LISTS[str(where[0])]
        return message % {"number": int(where[1]) + 1, "field": field}
    if field in LISTS:
        return _(
            "The tournament comes without its participants or its matches. Export it again, "
            "with include_participants=1 and include_matches=1."
        )
    return _("The tournament in the file has no usable “%(field)s”.") % {"field": field}


def _validated(model: type[Model], fields: dict[str, Any]) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise Refused(_problem(error.errors()[0]["loc"])) from error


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
    fields = _fields_in(content)
    # The format first: a Swiss tournament should be told so, whatever else it lacks.
    format = _format(_validated(Settings, fields))
    return _validated(TheirTournament, fields), format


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


def read_tournament(content: bytes) -> Imported:
    """The tournament, with its results played on our own bracket."""
    theirs, format = _parse(content)
    matches = theirs.matches
    if any(match.group_id for match in matches) and not theirs.opening_stage:
        raise _has_groups()
    seated = {slot.player for match in matches for slot in match.slots}
    people = sorted(theirs.participants, key=lambda p: p.seed)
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
