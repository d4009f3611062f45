"""Answers that change a column's role, whether we guessed the reading or the user made it."""

import shlex
from dataclasses import replace

from league.importing.sheets import reading
from league.importing.sheets.layout import Layout
from league.importing.sheets.options import Options
from league.importing.sheets.questions import Choice
from league.importing.sheets.reading import Role


def giving(label: str, role: Role, column: int, layout: Layout, options: Options) -> Choice:
    header = layout.header[column]
    if role is Role.IGNORED:
        flag, said = f"--ignore {shlex.quote(header)}", Options(ignored=[header])
    else:
        flag, said = f"--column {shlex.quote(f'{role}={header}')}", Options({str(role): header})
    if not options.reading:
        return Choice(label, said.as_json(), flag)
    made = reading.of(layout)
    roles = [role if c == column else old for c, old in enumerate(made.roles)]
    return Choice(label, {"reading": replace(made, roles=roles).as_json()}, flag)
