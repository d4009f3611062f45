"""Reads XLSX, XLS and ODS, in a process of its own.

calamine lays a sheet out as one rectangle, so a stray cell far from the rest can make it ask for
gigabytes and abort. Here that ends a child with a memory limit, and not the server.
"""

import io
import json
import math
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.errors import Refused
from league.files import error_cells, limits
from league.files.text import Numeric, Rows

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
REFUSED = 3
# Some programs store a formula's result as text, with every digit.
_UNROUNDED = re.compile(r"-?\d{1,15}\.\d{1,20}")
# The child needs no league, and the parent translates its refusals.
CHILD = f"""
import runpy, django.conf
django.conf.settings.configure(USE_I18N=False)
runpy.run_module("{__name__}", run_name="__main__")
"""
DAMAGED = gettext_noop("The workbook is damaged, protected by a password, or not XLSX, XLS or ODS.")


def read(content: bytes) -> tuple[dict[str, Rows], list[str]]:
    """Each worksheet's rows by its name, and the names of those that are hidden."""
    try:
        child = subprocess.run(
            [sys.executable, "-c", CHILD],
            input=content,
            capture_output=True,
            cwd=Path(__file__).parents[2],
            timeout=limits.MAX_WORKBOOK_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise Refused(_("The workbook takes too long to read. Save its results as CSV.")) from error
    if child.returncode == REFUSED:
        # The child does not know the reader's language, so it gives one of the limits' constants.
        raise Refused(_(child.stderr.decode()))
    if re.search(b"memory|cell limit", child.stderr.lower()):
        raise Refused(
            _(
                "The workbook spreads over too many cells. Delete any cells far below or to the "
                "right of the results, or save them as CSV."
            )
        )
    if child.returncode:
        raise Refused(_(DAMAGED))
    hidden, sheets = json.loads(child.stdout, parse_float=Numeric)
    return sheets, hidden


def _shown(cell: Any) -> str | float:
    """A number has the 15 digits that a spreadsheet shows, so that =12.1+8.2 is 20.3."""
    if isinstance(cell, str) and len(cell) > 16 and _UNROUNDED.fullmatch(cell):
        cell = float(cell)
    if not (isinstance(cell, float) and math.isfinite(cell)):
        return str(cell).strip()
    # calamine gives whole numbers as floats.
    number = cell if cell.is_integer() else float(f"{cell:.15g}")
    return str(int(number)) if number.is_integer() else number


def _print_sheets(content: bytes) -> None:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    errors = {}
    if content.startswith(SIGNATURES[0]):
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if unpacked > limits.MAX_UNPACKED_BYTES:
            raise Refused(limits.TOO_LARGE_UNPACKED)
        content = error_cells.retyped(content)
    else:
        errors = error_cells.in_xls(content)

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    hidden = [s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible]
    write, cells = sys.stdout.write, 0
    write(f"[{json.dumps(hidden)},")
    for index, name in enumerate(book.sheet_names):
        sheet = book.get_sheet_by_name(name)
        cells += sheet.height * sheet.width
        limits.check(rows=sheet.total_height + 1, columns=sheet.width, cells=cells)
        write(f"{',' if index else '{'}{json.dumps(name)}:[")
        _top, left = sheet.start or (0, 0)
        for number, row in enumerate(sheet.iter_rows() if sheet.start else ()):
            for column, error in errors.get((name, number), {}).items():
                row[column - left] = error
            write(("," if number else "") + json.dumps([_shown(cell) for cell in row]))
        write("]")
    write("}]")


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_WORKBOOK_MEMORY,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        _print_sheets(sys.stdin.buffer.read())
    except Refused as refusal:
        sys.stderr.write(str(refusal))
        sys.exit(REFUSED)
