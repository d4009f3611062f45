"""The forms in which a Challonge tournament comes."""

import json
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import pytest

from brackets.challonge.reading import MAX_BYTES
from brackets.challonge.writing import write_tournament
from league.errors import Refused
from tests import needs
from tests.brackets.test_challonge import finished_file, parts
from tests.brackets.test_play import new
from tests.brackets.test_stages import POOLS
from tests.brackets.test_stages import new as new_staged
from tests.helpers import read_name_and_tournament

FILES = Path(__file__).parent / "files"
TYPES = {bool: "boolean", int: "integer", list: "array"}


def element(tag, value):
    made = Element(tag.replace("_", "-"))
    if type(value) in TYPES:
        made.set("type", TYPES[type(value)])
    if value is None:
        made.set("nil", "true")
    elif isinstance(value, dict):
        made.extend(element(*field) for field in value.items())
    elif isinstance(value, list):
        made.extend(element(*field) for wrapper in value for field in wrapper.items())
    else:
        made.text = str(value).lower() if isinstance(value, bool) else str(value)
    return made


def bare(theirs):
    people = [each["participant"] for each in theirs["participants"]]
    matches = [each["match"] for each in theirs["matches"]]
    return theirs | {"participants": people, "matches": matches}


FORMS = {
    "XML": lambda t: tostring(element("tournament", t), "utf-8"),
    "XML in UTF-16": lambda t: tostring(element("tournament", t), "utf-16"),
    "unwrapped": lambda t: json.dumps(t, ensure_ascii=False).encode(),
    "no wrapper at all": lambda t: json.dumps(bare(t)).encode(),
    "a list of one": lambda t: json.dumps([{"tournament": t}]).encode(),
    "UTF-16": lambda t: json.dumps(t, ensure_ascii=False).encode("utf-16"),
    "byte-order mark": lambda t: json.dumps(t, ensure_ascii=False).encode("utf-8-sig"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_finished_tournament_is_the_same_in_every_form(form):
    file = json.loads(json.dumps(finished_file()).replace('"P1"', '"Zoë✅"'))
    name, tournament = read_name_and_tournament(FORMS[form](file["tournament"]))
    assert tournament.champion.name == "Zoë✅"
    assert json.loads(write_tournament(name, tournament)) == file


@pytest.mark.parametrize("path", sorted(FILES.iterdir()), ids=lambda path: path.name)
def test_the_samples(path):
    name, tournament = read_name_and_tournament(path.read_bytes())
    assert (name, [entrant.name for entrant in tournament.lineup]) == ("Cup", ["Ada", "Bram"])


UNWRAPPED = (FILES / "challonge_unwrapped.json").read_bytes()
REFUSED = [
    (b"table,player,place\n1,Ada,1\n", "Import a spreadsheet"),
    (b'{"plays": []}', "export of BG Stats"),
    (b"\x1f\x8b\x08", "leaguenight restore"),
    (b"<tournament>\n<name>", "cut short, at line 2"),
    (b'<!DOCTYPE t [<!ENTITY a "b">]><tournament>&a;</tournament>', "not from Challonge"),
    (b"<!DOCTYPE tournament><tournament></tournament>", "not XML as Challonge writes it"),
    (b"<tournament>" + b"<a>" * 5000 + b"</a>" * 5000 + b"</tournament>", "not XML as"),
    (b'{"tournament":' + b"[" * 100_000, "damaged"),
    (b'[{"tournament": {}}, {"tournament": {}}]', "list of tournaments"),
    (UNWRAPPED.replace(b'"seed": 2', b'"seed": "x"'), "Participant 2 .* no usable “seed”"),
    (UNWRAPPED.replace(b"Ada", b"Zo\xeb"), "not in UTF-8"),
    (UNWRAPPED.ljust(MAX_BYTES + 1), "40 MB"),
    (b"<tournament>" + b"<a/>" * 700_000 + b"</tournament>", "700,000 XML elements"),
    (("<tournament>" + "<a/>" * 700_000).encode("utf-16"), "700,000 XML elements"),
    (b"<tournament " + b'a="" ' * 1_000_001 + b"/>", "1,000,000 XML attributes"),
    (b'{"tournament_type": "' + b"a " * 1000 + b'"}', "no usable “tournament_type”"),
    (b'<tournament xmlns="' + b"a" * 1000 + b'"/>', "not XML as Challonge writes it"),
    (b'{"tournament": [' + b"{}," * 1_000_000 + b"]}", "2,000,000 values"),
    (b'{"tournament": {"matches": [' + b"0," * 100_000 + b"0]}}", "100,000 participants or"),
]


@pytest.mark.parametrize(("content", "told"), REFUSED, ids=range(len(REFUSED)))
def test_a_refusal_is_in_our_own_words(content, told):
    with pytest.raises(Refused, match=told):
        read_name_and_tournament(content)


def test_a_file_may_be_as_large_as_the_limit():
    assert read_name_and_tournament(UNWRAPPED.ljust(MAX_BYTES))[0] == "Cup"


def test_half_of_a_character_never_reaches_the_database():
    name, tournament = read_name_and_tournament(
        UNWRAPPED.replace(b"Ada", rb"A\ud800").replace(b"up", rb"\udc00")
    )
    assert f"{name}{tournament.lineup[0].name}".encode()


@needs.long_run
@pytest.mark.parametrize("form", ["XML", "unwrapped"])
def test_a_file_of_4096_with_all_of_the_apis_fields_is_within_the_limits(form):
    real, [person, *_], [match, *_] = parts(
        needs.shared("challonge/api_024_reset.json").read_text()
    )
    ours, people, matches = parts(write_tournament("Cup", new(4096)))
    person |= {f"account_field_{n}": None for n in range(30)}  # The sample has them removed.
    ours["participants"] = [{"participant": person | own} for own in people]
    ours["matches"] = [{"match": match | own} for own in matches]
    settings = {name: value for name, value in real.items() if not isinstance(value, list)}
    assert len(read_name_and_tournament(FORMS[form](settings | ours))[1].lineup) == 4096


@needs.long_run
def test_so_is_our_own_export_of_the_largest_pools():
    tournament = new_staged(4096, POOLS, pools=128)
    assert (
        len(read_name_and_tournament(write_tournament("Cup", tournament).encode())[1].matches)
        == 63_488
    )
