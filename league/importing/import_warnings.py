"""What is probably a slip in an import, but stops nothing."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.formats import decimals, thousands
from league.rules import scoring, systems

if TYPE_CHECKING:
    from league.importing.import_plan import Plan


def _missed_totals(plan: "Plan") -> Iterator[str]:
    total = plan.season.table_total
    if total is None:
        return
    missed = []
    for table in [*plan.written, *plan.filling.from_file]:
        scores = [own.score for own in table.extras.details if own.score is not None]
        if scores and sum(scores) != total:
            missed.append((table.row, sum(scores[1:], scores[0])))
    if missed:
        row, found = min(missed)
        yield ngettext(
            "The scores of %(count)s table do not add up to %(total)s. "
            "It starts in row %(row)s, and has %(sum)s.",
            "The scores of %(count)s tables do not add up to %(total)s. "
            "The first starts in row %(row)s, and has %(sum)s.",
            len(missed),
        ) % {
            "count": thousands(len(missed)),
            "total": decimals(scoring.plainly(total)),
            "row": row,
            "sum": decimals(scoring.plainly(found)),
        }


def _unread_cells(plan: "Plan") -> Iterator[str]:
    valid = (table for table in plan.sheet.tables if not table.problems)
    if unread := [cell for table in valid for cell in table.extras.unread]:
        first = min(unread)
        yield ngettext(
            "%(count)s cell is left out, in row %(row)s: %(cause)s",
            "%(count)s cells are left out. The first is in row %(row)s: %(cause)s",
            len(unread),
        ) % {"count": thousands(len(unread)), "row": first.row, "cause": first.text}
    if plan.sheet.doubtful_score:
        message = _(
            "Scores such as %(score)s were read with a decimal point. "
            "If it groups thousands, choose the comma as the decimal mark."
        )
        yield message % {"score": plan.sheet.doubtful_score}


def _differences(plan: "Plan") -> Iterator[str]:
    if rows := [table.row for table in plan.filling.differing]:
        yield ngettext(
            "%(count)s table has other scores or details here than in row %(row)s of the file. "
            "Those here are kept: correct them on its own page, or take the file's version.",
            "%(count)s tables have other scores or details here than in the file, first in "
            "row %(row)s. Those here are kept: correct them on their own pages, "
            "or take the file's version.",
            len(rows),
        ) % {"count": thousands(len(rows)), "row": min(rows)}


def _idle_rules(plan: "Plan") -> Iterator[str]:
    season = plan.season
    if season.system == systems.Own.name and not (season.place_points or season.formula):
        yield _("The season has neither points by place nor a formula, so no result pays anything.")


def of(plan: "Plan") -> list[str]:
    checks = (
        _missed_totals,
        _unread_cells,
        _differences,
        _idle_rules,
    )
    return [warning for check in checks for warning in check(plan)]
