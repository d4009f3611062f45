"""A formula that failed is a problem to show, and not a player who stayed at home."""

import io

import pytest
import xlsxwriter
import xlwt
from odf.opendocument import load
from odf.table import TableCell

from league.files import workbook
from tests.league.importing import samples
from tests.league.importing.samples import ONE, TWO, read, understood

CALC = "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"


def sheet_with(error):
    return [
        [],
        ["", "Date", "Ada", "Bram", "Cleo", "Dev", "Eli"],
        ["", str(ONE), 50, 40, error, 20, 10],
        ["", str(TWO), 10, 20, 30, 40, 50],
    ]


def cells_of(error):
    for y, row in enumerate(sheet_with(error)):
        yield from ((y, x, cell) for x, cell in enumerate(row) if cell)


def csv(error):
    return samples.text(sheet_with(error))


def xlsx(error):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        sheet = book.add_worksheet()
        for y, x, cell in cells_of(error):
            if cell == error:
                sheet.write_formula(y, x, "=Z1/Z2", None, error)
            else:
                sheet.write(y, x, cell)
    return out.getvalue()


def xls(error):
    book, out = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Results")
    for y, x, cell in cells_of(error):
        if cell == error:
            sheet.row(y).set_cell_error(x, {"#REF!": 0x17, "#DIV/0!": 0x07, "#N/A": 0x2A}[error])
        else:
            sheet.write(y, x, cell)
    book.save(out)
    return out.getvalue()


def ods(error):
    book, out = load(io.BytesIO(samples.ods(sheet_with(error)))), io.BytesIO()
    [cell] = [cell for cell in book.getElementsByType(TableCell) if str(cell) == error]
    cell.setAttribute("stringvalue", "")
    cell.setAttrNS(CALC, "value-type", "error")
    book.write(out)
    return out.getvalue()


@pytest.mark.parametrize("error", ["#REF!", "#DIV/0!"])
@pytest.mark.parametrize("saved", [csv, xlsx, xls, ods])
def test_an_error_cell_is_named_as_its_tables_problem(saved, error):
    broken, whole = read(saved(error)).tables
    [problem] = broken.problems
    assert error in str(problem)
    assert not whole.problems


@pytest.mark.parametrize("saved", [csv, xlsx, xls, ods])
def test_a_lookup_that_found_nobody_did_not_play(saved):
    assert understood(saved("#N/A"))[0][1] == {"Ada": 1, "Bram": 2, "Dev": 3, "Eli": 4}


def test_errors_are_kept_all_through_a_long_worksheet():
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        sheet = book.add_worksheet("Results")
        for y in range(40_000):
            sheet.write_formula(y, 0, "=Z1/Z2", None, "#REF!")
    assert workbook.read(out.getvalue()) == ({"Results": [["#REF!"]] * 40_000}, [])
