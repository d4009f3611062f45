import io
import zipfile

import pytest
import xlsxwriter

from league.errors import Refused
from league.sheets import limits
from tests.league.sheets.samples import read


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
