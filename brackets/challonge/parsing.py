"""A file's bytes as a tournament: JSON or XML, with or without Challonge's wrappers."""

from typing import Any, TypeVar
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import ElementTree
from django.utils.translation import gettext as _
from pydantic import BaseModel, ValidationError

from league.errors import Refused
from league.files import kinds
from league.files.kinds import Kind
from league.formats import thousands
from league.rules import names

Model = TypeVar("Model", bound=BaseModel)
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


def _wrapped(record: Any, wrapper: str) -> Any:
    return record if isinstance(record, dict) and wrapper in record else {wrapper: record}


def tournament_in(content: bytes) -> dict[str, Any]:
    """Its fields, with each participant and match wrapped as the API's JSON has them."""
    if (kind := kinds.of(content)) is not Kind.CHALLONGE:
        raise kind.misplaced()
    _require_small(content)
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
            too_many = _("The file lists more than the limit of %(most)s participants or matches.")
            _require_at_most(len(fields[name]), MOST_RECORDS, too_many)
            fields[name] = [_wrapped(record, wrapper) for record in fields[name]]
    return fields


def _fault(where: tuple[int | str, ...]) -> str:
    field = names.shown(str(where[-1] if where[0] in LISTS else where[0]))
    if where[0] in LISTS and len(where) > 1:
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
