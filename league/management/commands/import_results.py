import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils import timezone
from django.utils.text import Truncator

from league.errors import Refused, Unconfirmed
from league.files.dates import ORDERS
from league.history import phrases
from league.importing import memory, preview, storing, years
from league.importing.mapping import Role
from league.importing.memory import Reader
from league.importing.page import Page
from league.importing.plan import CORRECTED, KEPT, Plan
from league.importing.reading import File
from league.importing.tables import Sheet
from league.management.base import BY, LeagueCommand, read_file
from league.models import RULE_NAMES, Season, reading, writing
from league.models.season import OWN_RULES, STAKES_RULES
from league.rules import names
from league.rules.scoring import as_points

READING_OPTIONS = (
    *("reentries", "low_wins", "dates", "decimal", "values", "encoding", "separator"),
    *("sheet", "every_sheet", "transpose", "year", "played_at"),
)


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise Refused(f"“{text}” needs an equals sign and a value.")
    return name.strip().lower(), value.strip()


class Command(LeagueCommand):
    help = "Imports a spreadsheet of results into a season, all or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="CSV, TSV, XLSX, XLS, ODS, or an export of BG Stats")
        add("--season", required=True, metavar="SLUG", help="made if it is new")
        add("--name", default="", help="a new season's name")
        add("--split", choices=["year"], help="make a season for each year: SLUG-2004 and so on")
        add("--private", action="store_true", help="make a new season private")
        add(
            "--rule",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help=f"set one of the season's rules: {', '.join(RULE_NAMES)}",
        )
        add(
            "--column",
            action="append",
            default=[],
            metavar="ROLE=HEADER",
            help=f"name the column for one of: {', '.join(Role)}",
        )
        add("--ignore", action="append", default=[], metavar="HEADER", help="leave a column out")
        add("--dry-run", action="store_true", help="say what would be imported")
        add("--skip-invalid", action="store_true", help="leave out and list bad tables")
        add("--yes", action="store_true", help="change a rule even if tables stop counting")
        add("--reentries", action="store_true", help="keep a repeated player's best finish")
        add("--as-new", action="store_true", help="add tables that look like changed ones")
        add("--take-changed", action="store_true", help="take the file's version of changed tables")
        add("--low-wins", action="store_true", help="the lowest score wins")
        add("--dates", choices=ORDERS, help="the order of day, month and year")
        add("--decimal", choices=["point", "comma"], help="the scores' decimal mark")
        add("--values", choices=["places", "scores"], help="what stands under players' names")
        add("--encoding", metavar="NAME", help="the text encoding, such as shift_jis")
        add("--separator", metavar="SIGN", help="what stands between cells, such as ; or tab")
        add("--game", action="append", default=[], metavar="NAME", help="a game of BG Stats")
        add("--with-rules", action="store_true", help="take the rules in an exported workbook")
        add("--forget", action="store_true", help="read it afresh, not as the last file")
        add("--sheet", metavar="NAME", help="the worksheet")
        add("--every-sheet", action="store_true", help="each worksheet has games of its own")
        add("--transpose", action="store_true", help="each column is a game")
        add("--year", type=int, metavar="N", help="the year of the first date that has none")
        add("--played-at", metavar="WHEN", help="the date of a file that has none")
        add(
            "--answer",
            action="append",
            default=[],
            metavar="QUESTION=ANSWER",
            help="answer a question, as the import spells it out",
        )

    def said(self, options: dict[str, Any]) -> dict[str, Any]:
        columns = {header: role for role, header in map(assignment, options["column"])}
        if unknown := set(columns.values()) - set(Role):
            raise Refused(f"There is no role “{unknown.pop()}”. The roles are {', '.join(Role)}.")
        if options["as_new"] and options["take_changed"]:
            raise Refused(
                "Either take the file's version of changed tables, or add them. Not both."
            )
        answers = {"changed": CORRECTED} if options["take_changed"] else {}
        answers |= {"changed": KEPT, "missing": KEPT} if options["as_new"] else {}
        said = {name: options[name] for name in READING_OPTIONS} | {
            "columns": columns | dict.fromkeys(options["ignore"], "ignored"),
            "answers": answers | dict(map(assignment, options["answer"])),
            "games": options["game"],
        }
        return {name: value for name, value in said.items() if value}

    def run(self, **options: Any) -> None:
        path, is_dry, skips = Path(options["file"]), options["dry_run"], options["skip_invalid"]
        stored = years.remembering(options["season"])
        typed = dict(map(assignment, options["rule"])).get("side_size", "")
        side_size = int(typed[:2]) if typed.isdecimal() else 0
        file, said = File(read_file(path)), self.said(options)
        reader = Reader(file, said, stored, options["forget"], side_size)
        found = reader.reading
        if is_dry and found.page:
            self.show_file(found.page)
        if remembered := reader.remembered():
            self.say(f"Remembered: {', '.join(remembered)}. To read it afresh, use --forget.")
        for note in found.notes:
            self.say(f"Note: {note}")
        sheet = found.require_sheet()
        self.say(f"Read as {sheet.understood}{self.roles_of(found.page)}.")
        to_remember = {} if is_dry else reader.to_remember()

        with reading() if is_dry else writing():
            season, split = self.season(options, found.book.rules, sheet)
            plan = Plan(sheet, season, found.options.answers, None, options["forget"], split)
            for part in plan.parts if split and plan.has_news else ():
                closing = ", and it closes" if part.closes else ""
                self.say(f"{part.season.slug}: {phrases.read(storing.added(part))}{closing}.")
            self.show_differences(plan)
            self.show_problems(plan, skips)
            if is_dry:
                self.show_tables(plan)
            storing.require_valid(plan, skips)
            if is_dry:
                # Working them out also finds a formula that the import would be refused for.
                lines = preview.leaders(plan.parts[-1].standings())
                top = "; ".join(
                    f"{each.rank}. {each.name} {as_points(each.points)}" for each in lines
                )
                self.say(f"The leaders would be: {top or 'nobody yet'}.")
            elif plan.stops_counting() and not options["yes"]:
                message = "These rules would stop results counting, so nothing was imported."
                raise Unconfirmed(message, "rules")
            else:
                self.carry_out(plan, path.name, to_remember)

        first, *later = (part.season.slug for part in plan.parts)
        into = f"{first} to {later[-1]}" if later else first
        report = [f"Imported {phrases.read(storing.added(plan))} into {into}"]
        report += [f"Already there: {plan.already_there:,}"] if plan.already_there else []
        report += map(phrases.read, storing.other_changes(plan))
        if left_out := plan.invalid + sum(bool(each.in_file) for each in plan.undecided):
            report.append(f"Left out: {left_out:,}")
        if is_dry:
            verbs = {"Imported": "import", "Filled": "fill", "Took": "take", "Removed": "remove"}
            parts = (sentence.partition(" ") for sentence in report)
            report = [
                f"Would {verbs[verb]} {rest}" if verb in verbs else f"{verb} {rest}"
                for verb, _, rest in parts
            ]
        self.stdout.write(". ".join(report) + ".")

    def season(
        self, options: dict[str, Any], file_rules: dict[str, str], sheet: Sheet
    ) -> tuple[Season, years.Years | None]:
        if options["with_rules"] and not file_rules:
            raise Refused("This file holds no rules. Only a season's results as XLSX do.")
        if file_rules and not options["with_rules"]:
            self.say("The file holds its season's rules. To take them too, use --with-rules.")
        given = dict(map(assignment, options["rule"]))
        rules = file_rules | given if options["with_rules"] else given
        is_public = not options["private"]
        season, split = years.destination(
            sheet, options["season"], rules, options["name"], is_public, bool(options["split"])
        )
        if options["private"] and season.is_public:
            raise Refused(
                f"{season.slug} is public, and --private is only for a new season. "
                "Make it private in its “Settings” first."
            )
        other, idle = ("stakes", STAKES_RULES) if season.system == "own" else ("own", OWN_RULES)
        for rule in (rule for rule in given if rule in idle):
            self.say(f"Warning: {rule} changes nothing without --rule system={other}.")
        return season, split

    def roles_of(self, page: Page | None) -> str:
        columns = {role: page.columns(role) for role in Role} if page else {}
        titles = {
            role: [c.title for c in own if c.header or c.filled] for role, own in columns.items()
        }
        listed = "; ".join(f"{role}: {names.listed(own)}" for role, own in titles.items() if own)
        return f" ({listed})" if listed else ""

    def show_file(self, page: Page) -> None:
        from rich.cells import cell_len, set_cell_size  # It is slow to load.

        shown = preview.rows_of(page)
        rows = [["", *(f"[{role.label}]" for role in page.mapping.roles[: len(shown[0].cells)])]]
        for row in shown:
            rows.append(
                [str(row.number), *(Truncator(names.tidy(cell)).chars(40) for cell, _ in row.cells)]
            )
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        self.say("The file starts:")
        for cells in rows:
            self.say("  ".join(map(set_cell_size, cells, widths)).rstrip())

    def show_tables(self, plan: Plan) -> None:
        self.say("The first tables:")
        for table in preview.first_tables(plan):
            when = table.played_at and f"{timezone.localtime(table.played_at):%Y-%m-%d %H:%M}"
            seats = (
                f"{f'{place}.' if place else 'DNF'} {name}{f' ({score})' if score else ''}"
                for place, name, score in table.seats
            )
            self.say(f"Row {table.row}, {when or 'no date'}: {'; '.join(seats)}")
        if new := plan.new_players():
            self.say(f"New players: {'; '.join(new.values())}")

    def show_differences(self, plan: Plan) -> None:
        shown = list(preview.side_by_side(plan))
        for each, here, in_file in shown:
            state = (
                f"has changed in row {each.in_file.table.row}"
                if each.in_file
                else "is no longer in the file"
            )
            verdict, table = each.verdict, f"table.{each.stored.id}"
            if verdict == CORRECTED and each.stored not in plan.corrected:
                verdict = f"stays, as that row has a problem. To void it: --answer {table}=removed"
            self.say(f"{table} {state}{verdict and f' ({verdict})'}")
            self.say(f"  In the season: {'; '.join(here)}")
            if in_file:
                self.say(f"  In the file:   {'; '.join(in_file)}")
        if len(plan.differences) > len(shown):
            self.say(f"These are {len(shown)} of {len(plan.differences):,} such tables.")
        if any(each.in_file and each.verdict != CORRECTED for each in plan.differences):
            self.say("If the file corrects those tables, take its version with --take-changed.")
        if any(not each.in_file for each in plan.undecided):
            self.say(
                "For those that it lacks, use --answer missing=removed or --answer missing=kept."
            )
        if plan.undecided:
            self.say("If they are other games, keep them and add the file's with --as-new.")
            self.say("For one table alone: --answer table.ID=corrected, removed or kept.")

    def show_problems(self, plan: Plan, skips: bool) -> None:
        for problem in plan.problems:
            self.say(str(problem))
        if plan.problems and not skips:
            for trouble, cure, option, value in preview.remedies(plan):
                flag = f"--rule {option}={value}" if option in RULE_NAMES else f"--{option}"
                self.say(f"{trouble}: {cure} with {flag}.")
            self.say("To leave out the tables that have problems, use --skip-invalid.")
        for warning in preview.warnings(plan):
            self.say(f"Warning: {warning}")

    def carry_out(self, plan: Plan, file_name: str, to_remember: dict[str, Any]) -> None:
        from rich.console import Console  # It is slow to load.
        from rich.progress import Progress

        terminal = sys.stderr.isatty()
        with Progress(console=Console(stderr=True), transient=True, disable=not terminal) as bar:
            task = bar.add_task("Importing", total=len(plan.added))
            storing.carry_out(
                plan,
                file_name,
                by=BY,
                skip_invalid=True,
                memory=to_remember,
                progress=lambda tables: bar.advance(task, tables),
            )
        if plan.forgets and not plan.has_news:
            memory.forget(plan.season, by=BY)
