"""A file's bytes as a tournament: JSON or XML, with or without Challonge's wrappers."""

from typing import Any, TypeVar
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree
from pydantic import BaseModel, ValidationError

from league import names
from league.errors import Refused
from league.sheets import kinds
from league.sheets.kinds import Kind
from league.translation import gettext as _

Model = TypeVar("Model", bound=BaseModel)
LISTS = {"participants": "participant", "matches": "match"}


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
        return _value(ElementTree.fromstring(content.lstrip(), forbid_dtd=True))
    except ParseError as error:
        raise kinds.damaged_at(error.position[0]) from error
    except (ValueError, LookupError, RecursionError) as error:
        raise Refused(_("This is not XML as Challonge writes it. Export it again.")) from error


def _wrapped(record: Any, wrapper: str) -> Any:
    return record if isinstance(record, dict) and wrapper in record else {wrapper: record}


def tournament_in(content: bytes) -> dict[str, Any]:
    """Its fields, with each participant and match wrapped as the API's JSON has them."""
    if (kind := kinds.of(content)) is not Kind.CHALLONGE:
        raise kind.misplaced()
    found = _parsed_xml(content) if kinds.is_markup(content) else kinds.parsed_json(content)
    if isinstance(found, list):
        if len(found) != 1:
            raise Refused(_("This is a list of tournaments. Export one of them by itself."))
        [found] = found
    fields = _wrapped(found, "tournament")["tournament"]
    if not isinstance(fields, dict):
        raise Kind.SHEET.misplaced()
    for name, wrapper in LISTS.items():
        if isinstance(fields.get(name), list):
            fields[name] = [_wrapped(record, wrapper) for record in fields[name]]
    return fields


def _fault(where: tuple[int | str, ...]) -> str:
    field = names.shown(str(where[-1]))
    if len(where) > 1:
        if where[0] == "participants":
            message = _("Participant %(number)s in the file has no usable “%(field)s”.")
        else:
            message = _("Match %(number)s in the file has no usable “%(field)s”.")
        return message % {"number": int(where[1]) + 1, "field": field}
    if field in LISTS:
        return _(
            "The tournament comes without its participants or its matches. Export it again, "
            "with include_participants=1 and include_matches=1."
        )
    return _("The tournament in the file has no usable “%(field)s”.") % {"field": field}


def checked(model: type[Model], fields: dict[str, Any]) -> Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise Refused(_fault(error.errors()[0]["loc"])) from error
