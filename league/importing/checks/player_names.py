"""A name is not a number, a score, a date or a sign. Nor is it a sum, or two people."""

from collections import Counter
from collections.abc import Iterator

from django.utils.translation import gettext as _

from league.files.text import quoted
from league.importing import words
from league.importing.checks.needed import MOST_OFFERED, no_partnerships
from league.importing.mapping import Role, Shape
from league.importing.options import Question, answer, assign
from league.importing.seats import Page, joined_names, name_question


def questions(page: Page) -> Iterator[Question]:
    answers = page.options.answers
    rows = {seat.name: seat.row.number for d in page.drafts[::-1] for seat in d.seats if seat.name}
    new = [
        name
        for name in sorted(rows, key=rows.__getitem__)
        if name.key not in page.options.known_names
    ]
    odd = [
        name for name in new if name.is_result or name.is_date or not any(map(str.isalpha, name))
    ]
    if 2 * len(odd) > len(rows) and "names" not in answers:
        message = _(
            "Most players would have names such as %(name)s, in row %(row)s. Is that right?"
        )
        others = [c for c in page.left_out if c.holds_names and page.shape is Shape.ROWS]
        choices = [
            assign(f"{Role.PLAYER.label}: {quoted(column.title)}", Role.PLAYER, column.title)
            for column in others[:MOST_OFFERED]
        ]
        choices.append(answer(_("Yes, these are the players"), "names", "numbers"))
        yield Question(message % {"name": quoted(odd[0]), "row": rows[odd[0]]}, choices)
    sums = [name for name in new if name.word in words.SUMMARY and page.shape is not Shape.PLAYERS]
    for name in sums if "names" in answers else [*odd, *sums]:
        if (question := name_question(name)) not in answers:
            message = _("In row %(row)s, %(name)s does not look like a name. Is it a player?")
            choices = [
                answer(_("No, leave it out"), question, "no"),
                answer(_("It is a player"), question, "yes"),
            ]
            yield Question(message % {"row": rows[name], "name": quoted(name)}, choices)

    # "Ada & Bram" is a team's name, so long as neither turns up in another.
    joined = {name.key: parts for name in new if len(parts := joined_names(name)) > 1}
    people = Counter(part.key for parts in joined.values() for part in parts)
    if 2 * len(joined) > len(rows) and 2 * sum(count > 1 for count in people.values()) >= len(
        people
    ):
        name = next(name for name in new if name.key in joined)
        message = _("In row %(row)s, %(name)s are two people, who also play under another name.")
        yield Question(no_partnerships(message % {"row": rows[name], "name": quoted(name)}))
