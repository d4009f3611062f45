from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from brackets.actions import making
from brackets.actions.making import top_of
from brackets.engine.opening import Kind, Tiebreak
from brackets.management.options import add_options, date_in, notes, public_in, season_in
from brackets.models import Bracket
from league.errors import Refused
from league.files import name_lists
from league.management.base import BY, LeagueCommand, called, read_file
from league.models import Season
from league.rules import names, scoring


class Command(LeagueCommand):
    help = "Makes a bracket, ready to play."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("--entrants", metavar="FILE", help="a name a line, best seed first")
        source.add_argument("--season", metavar="SLUG", help="take the top of this season")
        parser.add_argument("--top", type=int, metavar="N")
        parser.add_argument(
            "--side-size",
            type=int,
            default=1,
            choices=range(1, scoring.LARGEST_SIDE + 1),
            metavar="N",
            help="each line is a side of N, such as Ada & Bram",
        )
        parser.add_argument("--single", action="store_true", help="single elimination")
        parser.add_argument("--third-place", action="store_true", help="with --single")
        parser.add_argument("--no-reset", action="store_true", help="one grand final only")
        stage = parser.add_mutually_exclusive_group()
        stage.add_argument("--round-robin", action="store_true", help="begin with pools")
        stage.add_argument("--swiss", type=int, metavar="ROUNDS", help="begin with Swiss rounds")
        parser.add_argument("--pools", type=int, metavar="K", help="with --round-robin")
        parser.add_argument(
            "--advance", type=int, metavar="N", help="go on from each pool, or from the Swiss"
        )
        parser.add_argument("--match-points", metavar="3,1,0", help="a win, a draw and a loss")
        parser.add_argument("--tiebreaks", metavar="A,B", help=f"of {', '.join(Tiebreak)}")
        add_options(parser, usual_date="now")
        parser.add_argument("--name", help="by default, made from the slug")
        parser.add_argument(
            "--encoding", default="", metavar="NAME", help="the file's text encoding"
        )
        parser.add_argument(
            "--separator", default="", metavar="SIGN", help="between its cells, such as ; or tab"
        )

    def run(self, **options: Any) -> None:
        if (options["season"] is None) != (options["top"] is None):
            raise Refused("--season and --top go together.")
        bracket = Bracket(
            slug=options["slug"],
            name=options["name"] or options["slug"].replace("-", " ").title(),
            side_size=options["side_size"],
            single=options["single"],
            third_place=options["third_place"],
            reset=not options["no_reset"],
            counts_in=season_in(options),
            began_at=date_in(options),
            **_opening(options),
        )
        season = None if options["season"] is None else called(Season, options["season"])
        if season:
            spelled = top_of(season, options["top"])
            bracket.season = None if bracket.counts_in else season  # One that counts is no playoff.
        else:
            content = read_file(Path(options["entrants"]))
            spelled = name_lists.from_file(content, options["encoding"], options["separator"])
        making.create(bracket, spelled, by=BY, public=public_in(options), seeded_by=season)
        self.stdout.write(f"Made a bracket of {len(spelled):,}, at {bracket.get_absolute_url()}")
        self.say(f"Its seeds are {names.listed(spelled, most=6)}.")
        for note in notes(bracket, options):
            self.say(note)


def _opening(options: dict[str, Any]) -> dict[str, Any]:
    """The bracket's fields for its opening stage."""
    settings = ("pools", "advance", "match_points", "tiebreaks")
    given = {name: options[name] for name in settings if options[name] is not None}
    if "pools" in given and not options["round_robin"]:
        raise Refused("--pools goes with --round-robin.")
    if options["round_robin"]:
        return given | {"opens_with": Kind.ROUND_ROBIN}
    if options["swiss"] is not None:
        return given | {"opens_with": Kind.SWISS, "swiss_rounds": options["swiss"]}
    if given:
        flag = next(iter(given)).replace("_", "-")
        raise Refused(f"--{flag} goes with --round-robin or --swiss.")
    return {}
