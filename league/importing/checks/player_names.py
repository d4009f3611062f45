"""A name is not a number, a score, a date or a sign. Nor is it a sum or a note."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from league.files.cells import Cell
from league.files.text import quoted
from league.importing import words
from league.importing.checks.needed import other_names
from league.importing.options import Question, answers
from league.importing.page import Page
from league.importing.seats import name_question, note_question, without_its_note


def _has_a_note(name: Cell, bare: Cell) -> bool:
    """Whether it plainly has, even if nobody has the bare name."""
    note = name.plain.removeprefix(bare.plain).strip()
    return bare.is_name and (note in ("*", "※", "†") or note.strip("()[]!.") in words.NOTES)


def questions(page: Page) -> Iterator[Question]:
    said, known = page.options.answers, page.options.known_names
    rows = {seat.name: seat.row.number for d in page.drafts[::-1] for seat in d.seats if seat.name}
    new = [name for name in sorted(rows, key=rows.__getitem__) if name.key not in known]
    odd = [n for n in new if n.is_result or n.is_date or not any(map(str.isalpha, n))]
    if 2 * len(odd) > len(rows) and "names" not in said:
        message = _("Most players would have names such as %(name)s, in row %(row)s. Is that so?")
        choices = other_names(page) + answers("names", numbers=_("Yes, these are the players"))
        yield Question(message % {"name": quoted(odd[0]), "row": rows[odd[0]]}, choices)
    sums = [name for name in new if name.word in words.SUMMARY or words.is_bye(name)]
    for name in sums if "names" in said else [*odd, *sums]:
        if (question := name_question(name)) not in said:
            message = _("In row %(row)s, %(name)s does not look like a name. Is it a player?")
            choices = answers(question, no=_("No, leave it out"), yes=_("It is a player"))
            yield Question(message % {"row": rows[name], "name": quoted(name)}, choices)

    everyone = {name.key for name in rows}
    for name in (name for name in new if note_question(name) not in said):
        bare = without_its_note(name)
        is_a_twin = bare.key != name.key and (bare.key in everyone or bare.key in known)
        tables = ({seat.name.key for seat in draft.seats} for draft in page.drafts)
        seen = {"row": rows[name], "name": quoted(name), "other": quoted(bare)}
        if is_a_twin and not any({name.key, bare.key} <= table for table in tables):
            message = _("In row %(row)s, is %(name)s the same player as %(other)s?")
            choices = answers(note_question(name), yes=_("Yes"), no=_("No, another player"))
            yield Question(message % seen, choices)
        elif not is_a_twin and _has_a_note(name, bare):
            message = _("In row %(row)s, is %(name)s a player called %(other)s, with a note?")
            choices = answers(note_question(name), yes=_("Yes"), no=_("No, that is the name"))
            yield Question(message % seen, choices)
