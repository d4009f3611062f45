import sys
import unicodedata
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from league.errors import Refused
from league.rules import names

TURNS_TEXT = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
INVISIBLE = " \t\x00\x1b\x85\xa0\xad\u0301\u034f\u115f\u1160\u17b4\u180e\u200b\u200c\u200d\u200e"
INVISIBLE += "\u202e\u2060\u2066\u20dd\u2800\u3000\u3164\ufe0f\uffa0\U000e0002\U000e0041\U000e0100"


def test_no_control_character_survives_and_xml_holds_the_rest():
    tidied = names.tidy("".join(map(chr, range(sys.maxunicode + 1))))
    assert not [c for c in tidied if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp")]
    assert not [c for c in tidied if unicodedata.bidirectional(c) in TURNS_TEXT]
    assert ElementTree.fromstring(f"<a>{escape(tidied)}</a>").text == tidied


def test_a_line_break_parts_words_and_a_control_does_not():
    assert names.tidy("Ada\r\nLove\x1bla\u202ece\x85Jr") == "Ada Lovelace Jr"


@settings(derandomize=True, max_examples=300)
@given(st.text(st.sampled_from(INVISIBLE + "ae\u0323\u1100\u1161\u2000") | st.characters()))
def test_tidying_again_changes_nothing(text):
    assert names.tidy(names.tidy(text)) == names.tidy(text)
    assert names.key(names.tidy(text)) == names.key(text)


@pytest.mark.parametrize("name", ["", *INVISIBLE, INVISIBLE], ids=ascii)
def test_a_name_that_cannot_be_seen_is_missing(name):
    assert names.is_blank(name)
    with pytest.raises(Refused, match="A name is missing"):
        names.checked(name)


@pytest.mark.parametrize(
    "name",
    [
        "👩\u200d👩\u200d👧",
        "علی\u200cرضا",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "❤\ufe0f",
        "अनिल",
        "⠁⠙⠁",
        "?",
        "\U0001faea",  # An emoji that is newer than Python's tables.
    ],
    ids=ascii,
)
def test_a_real_name_keeps_its_joiners_and_marks(name):
    assert names.checked(name) == name


@pytest.mark.parametrize(
    ("items", "said"),
    [("", ""), ("A", "A"), ("AB", "A and B"), ("ABC", "A, B and C"), ("ABCD", "A, B and 2 more")],
)
def test_a_list_reads_as_words(items, said):
    assert names.listed(items, most=3) == said
