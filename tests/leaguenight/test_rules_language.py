"""The rules speak the reader's language, and nothing that they keep or export depends on it."""

import re
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from django.utils.translation import trans_real

from brackets.challonge.writing import write_tournament
from brackets.engine import layout
from brackets.engine.structure import Format, build
from league.errors import Refused
from league.files import limits
from league.rules import names
from tests.brackets.test_play import new, won
from tests.helpers import read_name_and_tournament
from tests.league.importing.samples import SHAPES, read, text
from tests.league.importing.test_limits import swollen_workbook


class Capitals:
    """A language that is English in capitals."""

    def gettext(self, message):
        return re.sub(r"%\(\w+\)S", lambda value: value[0].lower(), message.upper())

    def ngettext(self, singular, plural, number):
        return self.gettext(singular if number == 1 else plural)

    def __getattr__(self, name):
        return getattr(trans_real, name)

    def pgettext(self, context, message):
        return self.gettext(message)


@contextmanager
def in_capitals():
    with patch("django.utils.translation._trans", Capitals()):
        yield


@pytest.mark.parametrize("format", [Format(), Format(single=True, third_place=True)])
def test_a_cached_round_has_an_english_name_and_a_translated_title(format):
    build.cache_clear()
    with in_capitals():
        matches = build(21, format)
        titles = [match.round_title for match in matches]
        headings = {name for panel in layout.panels(matches) for x, y, name in panel.headings}
    english = [match.round_name for match in matches]
    assert english[0] in ("Winners round 1", "Round 1")
    assert [match.round_title for match in build(21, format)] == english
    assert titles == [name.upper() for name in english]
    assert headings == set(titles)


def test_matches_and_lists_are_told_in_the_readers_language():
    tournament = won(new(4), (1, 1))
    with in_capitals():
        assert str(tournament.match(1)) == "MATCH 1: P1 BEAT P4"
        assert tournament.match(4).summary == "P1 V WINNER OF 2"
        assert names.listed("abcd", most=3) == "a, b AND 2 MORE"


def test_a_challonge_file_is_the_same_in_any_language():
    tournament = won(new(5), (1, 4))
    english = write_tournament("Cup", tournament)
    with in_capitals():
        assert write_tournament(*read_name_and_tournament(english.encode())) == english


@pytest.mark.parametrize("shape", SHAPES)
def test_a_sheet_gives_the_same_tables_in_any_language(shape):
    english = read(text(SHAPES[shape]))
    with in_capitals():
        sheet = read(text(SHAPES[shape]))
    assert [(t.key, t.seats) for t in sheet.tables] == [(t.key, t.seats) for t in english.tables]
    assert sheet.understood == english.understood.upper()


def test_one_readers_problem_is_not_kept_for_the_next():
    content = "table,player,place\n1,Ada,1\n1,,2\n"
    with in_capitals():
        assert str(read(content).tables[0].problems[0]) == "ROW 3: A NAME IS MISSING."
    assert str(read(content).tables[0].problems[0]) == "Row 3: A name is missing."


def test_a_refusal_from_the_workbooks_own_process_is_translated():
    with in_capitals(), pytest.raises(Refused) as refusal:
        read(swollen_workbook())
    assert str(refusal.value) == limits.TOO_LARGE_UNPACKED.upper()
