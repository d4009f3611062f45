import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress

from league.errors import Refused, Unconfirmed
from league.importing import import_memory, import_plan, printing, storing
from league.importing.import_memory import Said
from league.importing.import_plan import Plan
from league.importing.import_reading import Attempt, File
from league.importing.sheets import grid
from league.importing.sheets.headers import ROLES
from league.importing.sheets.sheet import Sheet
from league.management.base import BY, LeagueCommand, read_file
from league.models import RULE_NAMES, Season, reading, writing
from league.models.season import OWN_RULES, STAKES_RULES
from league.rules.scoring import as_points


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
            help=f"name the column for one of: {', '.join(ROLES)}",
        )
        add("--ignore", action="append", default=[], metavar="HEADER", help="leave a column out")
        add("--dry-run", action="store_true", help="say what would be imported")
        add("--skip-invalid", action="store_true", help="leave out and list bad tables")
        add("--yes", action="store_true", help="change a rule even if tables stop counting")
        add("--reentries", action="store_true", help="keep a repeated player's best finish")
        add("--as-new", action="store_true", help="add tables that look like changed ones")
        add("--take-changed", action="store_true", help="take the file's version of changed tables")
        add("--low-wins", action="store_true", help="the lowest score wins")
        add("--dates", choices=["dmy", "mdy"], help="the order of day and month")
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

    def run(self, **options: Any) -> None:
        columns, path = dict(map(assignment, options["column"])), Path(options["file"])
        if unknown := columns.keys() - ROLES.keys():
            raise Refused(f"There is no role “{unknown.pop()}”. The roles are {', '.join(ROLES)}.")
        plain = ("reentries", "low_wins", "dates", "decimal", "values", "encoding", "sheet")
        more = ("separator", "every_sheet", "transpose", "year", "played_at")
        given = {name: options[name] for name in (*plain, *more) if options[name]}
        given["answers"] = dict(map(assignment, options["answer"]))
        given |= {"columns": columns, "ignored": options["ignore"], "games": options["game"]}
        file, stored = File(read_file(path)), Season.objects.filter(slug=options["season"]).first()
        said = {name: value for name, value in given.items() if value}
        attempt = file.read(said, stored, options["forget"])
        sheet = self.understood(attempt, options["dry_run"])
        file_rules = self.offered_rules(attempt.book, options["with_rules"])
        memory = {} if options["dry_run"] else file.memory_of(attempt)

        with reading() if options["dry_run"] else writing():
            rules = dict(map(assignment, options["rule"]))
            season = import_plan.season_for(
                options["season"],
                file_rules | rules,
                options["name"],
                is_public=not options["private"],
            )
            if options["private"] and season.is_public:
                raise Refused(
                    f"{season.slug} is public, and --private is only for a new season. "
                    "Make it private in its “Settings” first."
                )
            self.warn_of_idle(rules, season)
            plan = import_plan.plan(
                sheet,
                season,
                as_new=options["as_new"],
                forgets=options["forget"],
                take_changed=options["take_changed"],
            )
            self.list_problems(plan, options["skip_invalid"])
            for warning in plan.warnings():
                self.say(f"Warning: {warning}")
            for line in printing.of_plan(plan) if options["dry_run"] else ():
                self.say(line)
            storing.require_valid(plan, options["skip_invalid"])
            if options["dry_run"]:
                self.list_leaders(plan)
            else:
                if plan.stops_counting() and not options["yes"]:
                    message = "These rules would stop results counting, so nothing was imported."
                    raise Unconfirmed(message, "rules")
                self.carry_out(plan, path.name, memory)
                if plan.forgets and not plan.has_news:
                    import_memory.forget(season, by=BY)

        verb = "Would import" if options["dry_run"] else "Imported"
        report = f"{verb} {storing.summary(plan)} into {season.slug}."
        if plan.already_there:
            report += f" Already there: {plan.already_there:,}."
        if filled := storing.filled_in(plan):
            report += f" {'Would fill' if options['dry_run'] else 'Filled'} in {filled}."
        if taken := storing.taken(plan):
            report += f" {'Would take' if options['dry_run'] else 'Took'} {taken}."
        if plan.invalid:
            report += f" Left out: {plan.invalid:,}."
        self.stdout.write(report)

    def understood(self, attempt: Attempt, shows_file: bool) -> Sheet:
        if shows_file and (glance := attempt.glance()):
            for line in printing.of_file(glance, has_roles=not attempt.book.plays):
                self.say(line)
        if remembered := attempt.remembered():
            self.say(f"Remembered: {', '.join(remembered)}. To read it afresh, use --forget.")
        for note in attempt.notes:
            self.say(f"Note: {note}")
        if attempt.said.get("games") and attempt.book and not attempt.book.plays:
            raise Refused("--game is only for an export of BG Stats.")
        sheet = attempt.require_sheet()
        understood = "; ".join(f"{meaning}: {header}" for meaning, header in sheet.explain())
        self.say(f"Read as {sheet.layout.shape}, by {sheet.decided_by} ({understood}).")
        return sheet

    def offered_rules(self, book: grid.Book, is_wanted: bool) -> dict[str, str]:
        if is_wanted and not book.rules:
            raise Refused("This file holds no rules. Only a season's results as XLSX do.")
        if book.rules and not is_wanted:
            self.say("The file holds its season's rules. To take them too, use --with-rules.")
        return dict(book.rules) if is_wanted else {}

    def warn_of_idle(self, rules: dict[str, str], season: Season) -> None:
        other, its_rules = (
            ("stakes", STAKES_RULES) if season.system == "own" else ("own", OWN_RULES)
        )
        for rule in rules:
            if rule in its_rules:
                self.say(f"Warning: {rule} changes nothing without --rule system={other}.")

    def list_leaders(self, plan: Plan) -> None:
        """Working them out also finds a formula that the import would be refused for."""
        leaders = [line for line in plan.standings()[:3] if line.rank]
        if leaders:
            top = "; ".join(
                f"{line.rank}. {line.name} {as_points(line.points)}" for line in leaders
            )
            self.say(f"The leaders would be: {top}.")

    def list_problems(self, plan: Plan, skipping: bool) -> None:
        for problem in plan.problems:
            self.say(str(problem))
        shown = plan.side_by_side()
        for sides in shown:
            for line in str(sides).splitlines():
                self.say(line)
        if len(plan.changes) > len(shown):
            self.say(f"These are the first {len(shown)} of {len(plan.changes):,} changed tables.")
        if plan.changes and not (plan.taken or plan.problems):
            self.say("To take the file's version, use --take-changed.")
        if plan.problems and not skipping:
            for remedy in plan.remedies():
                self.say(f"{remedy.trouble}: {remedy.cure} with {remedy.flag}.")
            self.say("To leave out the tables that have problems, use --skip-invalid.")

    def carry_out(self, plan: Plan, file_name: str, memory: Said) -> None:
        terminal = sys.stderr.isatty()
        with Progress(console=Console(stderr=True), transient=True, disable=not terminal) as bar:
            task = bar.add_task("Importing", total=len(plan.tables))
            storing.carry_out(
                plan,
                file_name,
                by=BY,
                skip_invalid=True,
                reading=memory,
                progress=lambda done: bar.update(task, completed=done),
            )
