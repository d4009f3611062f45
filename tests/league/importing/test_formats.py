"""Text, separators, a workbook's numbers, and files of the wrong kind."""

import gzip
import io
import zipfile
from pathlib import Path

import pytest

from league.errors import Refused
from league.files import name_lists, spreadsheets
from tests.league.importing.samples import read, reading, understood, xlsx

FILES = Path(__file__).parent / "files"
NAMES = ["Zoë✅", "Ada™", "한글", "Martí"]


def places(content, **options):
    return [found for _, found in understood(content, **options)]


def test_symbols_in_the_sample_stay_as_they_are():
    [table] = read((FILES / "utf8_symbol.csv").read_bytes()).tables
    assert {"Zoë✅", "Bram✅"} <= set(table.names)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", NAMES)
def test_unicode_is_never_taken_for_anything_else(name, encoding):
    [table] = read(f"{name},Bram\n−12,5\n".encode(encoding)).tables
    assert table.seats == [(1, "Bram", "5"), (2, name, "-12")]
    assert name_lists.from_file(f"Bram\n{name}\n".encode(encoding)) == ["Bram", name]


@pytest.mark.parametrize("name", ["Martí", "Àlex", "João", "Ada™"])
@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
def test_windows_text(name, end):
    assert name_lists.from_file(f"Bram\r\n{name}{end}".encode("cp1252")) == ["Bram", name]


@pytest.mark.parametrize(("sign", "said"), [("|", "|"), ("\t", "tab"), (" ", "space"), (";", ";")])
def test_a_separator_can_be_named(sign, said):
    sheet = "Reis,J|Lind,Å\n1,5|2,5\n".replace("|", sign)
    [table] = read(sheet, separator=said).tables
    assert table.seats == [(1, "Lind,Å", "2.5"), (2, "Reis,J", "1.5")]
    assert name_lists.from_file(f"Name{sign}Club\nAda{sign}North".encode(), separator=said) == [
        "Ada"
    ]


@pytest.mark.parametrize("said", ["||", '"', "\n"])
def test_what_cannot_be_a_separator(said):
    with pytest.raises(Refused, match="cannot separate cells"):
        read("A,B\n5,1\n", separator=said)


def test_a_sum_ties_with_the_number_that_it_shows():
    [table] = read((FILES / "float_noise.xlsx").read_bytes()).tables
    assert table.places == [1, 1, 3, 4]


@pytest.mark.parametrize("options", [{}, {"decimal": "comma"}])
def test_a_numeric_cell_has_no_decimal_mark_to_ask_about(options):
    assert places(xlsx([["A", "B"], [1.234, 900]]), **options) == [{"A": 2, "B": 1}]
    assert read(xlsx([["A", "B"], [1.2304, 900]])).tables[0].places == [2, 1]


def test_numbers_beside_text_with_a_decimal_comma():
    assert places(xlsx([["A", "B", "C"], [1.234, "12,5", 20.3]])) == [{"A": 3, "B": 2, "C": 1}]


def zipped(part):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as packed:
        packed.writestr(part, "text")
    return out.getvalue()


WRONG_KINDS = [
    (gzip.compress(b'{"format": "League Night backup"}'), "leaguenight restore"),
    (b'{"format": "League Night backup", "version": 2}\n{"end": true}', "leaguenight restore"),
    (b"SQLite format 3\0" + bytes(100), "This is a database"),
    (b"%PDF-1.7\n", "such as a PDF"),
    (zipped("word/document.xml"), "This is a document"),
    (zipped("Index/Document.iwa"), "Numbers"),
    (b"\x89PNG\r\n\x1a\n", "This is a picture"),
    (b"\xff\xd8\xff\xe0", "This is a picture"),
    (b"<!DOCTYPE html>\n<html><table>", "This is a web page"),
    (b'{"tournament": {}}', "Import from Challonge"),
    ('{"tournament_type": "swiss"}'.encode("utf-16"), "Import from Challonge"),
    (b'<?xml version="1.0"?>\n<tournament>', "Import from Challonge"),
    (b'<?xml version="1.0"?>\n<Workbook>', "not from Challonge"),
    (b'[{"name": "Ada"}]', "neither BG Stats nor Challonge"),
    ("Ada,Bram\n5,1\n".encode("utf-16-le"), "name its encoding"),
]


@pytest.mark.parametrize(("content", "told"), WRONG_KINDS, ids=range(len(WRONG_KINDS)))
def test_a_file_of_the_wrong_kind_is_told_where_it_belongs(content, told):
    with pytest.raises(Refused, match=told):
        spreadsheets.read(content)


def test_an_export_of_plays_is_no_list_of_names():
    with pytest.raises(Refused, match="Import a spreadsheet"):
        name_lists.from_file((FILES / "bgstats.json").read_bytes())


@pytest.mark.parametrize("name", ["[NL] Ada", "{Ada}", "<Ada>", "BMW Club", "GIF8"])
def test_a_name_may_start_like_another_kind_of_file(name):
    assert name_lists.from_file(f"{name}\nBram".encode()) == [name, "Bram"]


def test_a_guessed_encoding_is_noted():
    sheet = "João,Bram\n5,1\n"
    assert "not Unicode" in reading(sheet.encode("cp1252")).notes[0]
    assert reading(sheet).notes == reading(sheet.encode("cp1252"), encoding="cp1252").notes == []


@pytest.mark.parametrize("name", ["鈴木", "あおい", "林"])
def test_one_japanese_name_among_many_others_in_shift_jis(name):
    lines = [*(f"Player number {number}" for number in range(300)), name]
    assert name_lists.from_file("\r\n".join(lines).encode("cp932")) == lines


def test_an_old_macs_text():
    assert name_lists.from_file("João\rMüller".encode("mac_roman")) == ["João", "Müller"]


@pytest.mark.parametrize("sign", ";\t")
def test_a_separator_under_a_title_and_in_uneven_rows(sign):
    sheet = "Spring, 2026\nAda|Bo|Cy|Di\n1,5|2,5|3|4\n7|8|9\n5,5|6\n".replace("|", sign)
    assert [len(table.names) for table in read(sheet).tables] == [4, 3, 2]
