import io
import zipfile

import pytest
import xlsxwriter

from league.errors import Refused
from league.files import limits, name_lists, spreadsheets
from league.files.text import decode, height
from tests.league.importing.samples import read, text, xlsx


def swollen_workbook():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/worksheets/sheet1.xml", bytes(limits.MAX_UNPACKED_BYTES + 1))
    return out.getvalue()


def workbook_with_a_stray_cell():
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Player")
        sheet.write("XFD999999", "oops")
    return out.getvalue()


PAST_THE_LIMITS = {
    "50 MB": lambda: b"a" * (limits.MAX_BYTES + 1),
    "1,000,000 rows": lambda: b"table,player,place\n" + b"1,A,1\n" * (limits.MAX_ROWS + 1),
    "2,000 columns": lambda: b"a," * (limits.MAX_COLUMNS + 1),
    "10,000,000 cells": lambda: (b"a," * 1000 + b"\n") * 10_001,
    "200 MB": swollen_workbook,
    "too many cells": workbook_with_a_stray_cell,
}


@pytest.mark.parametrize("limit", PAST_THE_LIMITS)
def test_a_file_past_a_limit_is_refused_by_its_name(limit):
    with pytest.raises(Refused, match=limit):
        read(PAST_THE_LIMITS[limit]())


def test_a_name_may_have_200_characters():
    [table] = read(f"table,player,place\n1,{'a' * 200},1\n1,{'b' * 201},2\n").tables
    [problem] = table.problems
    assert (problem.row, problem.text[-27:]) == (3, "longer than 200 characters.")


def test_each_message_gives_the_figure_of_its_limit():
    assert f" {limits.MAX_BYTES // 10**6} MB" in limits.TOO_LARGE
    assert f" {limits.MAX_ROWS:,} rows" in limits.TOO_MANY_ROWS
    assert f" {limits.MAX_COLUMNS:,} columns" in limits.TOO_MANY_COLUMNS
    assert f" {limits.MAX_CELLS:,} cells" in limits.TOO_MANY_CELLS
    assert f" {limits.MAX_UNPACKED_BYTES // 10**6} MB" in limits.TOO_LARGE_UNPACKED


@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
def test_a_list_may_have_50_000_lines(end):
    lines = "\n".join(["Ada"] * 50_000)
    assert len(name_lists.from_text(lines + end)) == 50_000
    with pytest.raises(Refused, match="50,000 lines"):
        name_lists.from_text(f"{lines}\nBram{end}")


def cells_of(rows, columns):
    return [['a,"b"\nc'] * columns] * rows


@pytest.mark.parametrize("save", [lambda rows: text(rows).encode(), xlsx], ids=["csv", "xlsx"])
def test_a_sheet_may_have_2_000_columns(save):
    [[row]] = spreadsheets.read(
        save(cells_of(1, 2000)).rstrip(b"\r\n"), separator=","
    ).worksheets.values()
    assert len(row) == 2000
    with pytest.raises(Refused, match="2,000 columns"):
        spreadsheets.read(save(cells_of(1, 2001)), separator=",")


@pytest.mark.parametrize("end", ["", "\n"])
@pytest.mark.parametrize(("limit", "most", "rows"), [("MAX_ROWS", 4, 5), ("MAX_CELLS", 15, 5)])
def test_rows_and_cells_are_counted_exactly(monkeypatch, limit, most, rows, end):
    """With a small limit. The header is no row of results, and a quoted sign parts nothing."""
    monkeypatch.setattr(limits, limit, most)
    at_the_limit = text(cells_of(rows, 3)).rstrip()
    assert (
        height(spreadsheets.read(f"{at_the_limit}{end}".encode(), separator=",").worksheets[""])
        == rows
    )
    with pytest.raises(Refused, match="more than the limit"):
        spreadsheets.read(f"{at_the_limit}\nx{end}".encode(), separator=",")


def test_10_004_000_cells_are_too_many():
    with pytest.raises(Refused, match="10,000,000 cells"):
        spreadsheets.read((b"," * 1999 + b"a\n") * 5002, separator=",")


def test_a_workbook_is_measured_from_corner_to_corner():
    def reaching(cell):
        out = io.BytesIO()
        with xlsxwriter.Workbook(out) as book:
            sheet = book.add_worksheet()
            sheet.write("A1", "Player")
            sheet.write(*cell, "last")
        return out.getvalue()

    with pytest.raises(Refused, match="10,000,000 cells"):
        spreadsheets.read(reaching((5001, 1999)))
    with pytest.raises(Refused, match="1,000,000 rows"):
        spreadsheets.read(reaching((limits.MAX_ROWS + 1, 0)))


def test_a_file_may_have_50_mb():
    assert len(decode(b"a" * limits.MAX_BYTES, "ascii")) == 50_000_000
