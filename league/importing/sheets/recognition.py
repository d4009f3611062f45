"""Finds a sheet's header row, and works out its layout from that and the cells below."""

import shlex
from collections.abc import Iterable, Mapping

from django.utils.translation import gettext as _

from league.errors import Refused
from league.importing.sheets import cells, dates, extras, headers, sides
from league.importing.sheets.cells import quoted
from league.importing.sheets.grid import Rows, top_rows
from league.importing.sheets.layout import Layout, Shape
from league.importing.sheets.questions import Choice, Question, turning
from league.importing.sheets.reading import Role
from league.importing.sheets.sample import SAMPLE_ROWS, Sample
from league.rules import names
from league.rules.scoring import DNF

SAMPLE_PAIRS = 48
# A column that counts 1, 2, 3… for longer than this numbers the rows, and is nobody's places.
LONGEST_RUN = 12


def _is_no_finisher(cell: str) -> bool:
    """0 may fill a place that nobody took."""
    return cell != "0" and (cells.is_result(cell) or cells.is_absent(cell))


class _Candidate(Sample):
    """A row that may be the header. Each `as_` method says whether its shape fits."""

    def __init__(
        self, rows: Rows, index: int, chosen: Mapping[str, str], ignored: Iterable[str]
    ) -> None:
        super().__init__(rows, Layout(rows[index], index), ignored)
        self.chosen = chosen

    def free(self) -> list[int]:
        taken = {*self.roles.values(), *self.ignored}
        return [column for column in range(len(self.header)) if column not in taken]

    def find_roles(self) -> bool:
        """Whether this row has every header that the user named."""
        roles, plain = self.roles, [cells.plain(text) for text in self.header]
        for role, header in self.chosen.items():
            if cells.plain(header) in plain:
                roles[role] = plain.index(cells.plain(header))
            elif headers.word(header) and headers.word(header) in self.words:
                roles[role] = self.words.index(headers.word(header))
            else:
                return False
        for role, words in headers.ROLES.items():
            free = [column for column in self.columns(words) if column not in roles.values()]
            if role == "player" and len(free) > 1:  # "Player #" may stand beside "Player name".
                free.sort(key=self.holds_names, reverse=True)
            # Naming the score's column says that the scores decide.
            if free and role not in roles and not (role == "place" and "score" in self.chosen):
                roles[role] = free[0]
        for column in self.columns(headers.WINNERS):
            names_them = self.words[column] != "result" and self.holds_names(column)
            if column not in roles.values() and (names_them or self.holds_outcomes(column)):
                roles.setdefault("winner", column)
        return True

    def choice(self, role: str, column: int) -> Choice:
        header, label = self.header[column], f"{Role(role).label}: {self.called(column)}"
        flag = f"--column {shlex.quote(f'{role}={header}')}"
        return Choice(label, {"columns": {role: header}}, flag)

    def which(self, message: str, role: str, columns: list[int]) -> Question:
        choices = [self.choice(role, column) for column in columns]
        return Question(message % {"columns": self.listed(columns)}, choices)

    def find_time(self) -> None:
        if "played_at" not in self.roles:
            # Missing the dates would change every stake, so look for them under any header.
            unused = self.unused()
            dated = [column for column in unused if self.mostly(column, dates.is_date)]
            dated = dated or [column for column in unused if self.holds_dates(column)][:1]
            if len(dated) > 1:
                message = _("Which of %(columns)s says when a table was played?")
                raise self.which(message, "played_at", dated)
            if dated:
                self.roles["played_at"] = dated[0]
        if "played_at" in self.roles:
            clocks = [c for c in self.columns(headers.CLOCKS) if self.mostly(c, dates.is_clock)]
            self.layout.clock = clocks[0] if clocks else None

    def _partner(self, column: int, players: list[int]) -> tuple[str, int] | None:
        """The column with this player's results, and its role if a header gives one."""
        word, tagged = self.words[column], [headers.tagged(word) for word in self.words]
        tag = tagged[column][1]
        twins = [c for c in players if tagged[c][1] == tag]
        end = min((other for other in players if other > column), default=len(self.words))
        found = []
        for role in ("place", "score"):  # A place beats a score.
            same = self.columns(headers.beside(word, role))
            same += [c for c, parts in enumerate(tagged) if parts == (role, tag) and c not in same]
            beside = [c for c in self.columns(headers.ROLES[role]) if column < c < end]
            in_step = len(twins) == 1 or len(twins) == len(same)
            by_header = same[twins.index(column) :] if in_step else []
            found += [(role, c) for c in by_header or beside]
        if found:
            return next((pair for pair in found if self.values(pair[1], 1)), found[0])
        if column + 1 < end and self._holds_results(column + 1):
            return "", column + 1
        return None

    def _holds_results(self, column: int) -> bool:
        return self.mostly(column, cells.is_result) or self.holds_outcomes(column)

    def _as_sides(self) -> bool:
        self.layout.pairs = sides.pairs(self, self.free())
        return bool(self.layout.pairs) and self._choose_shape(Shape.PAIRS)

    def as_pairs(self) -> bool:
        has_rows = "player" in self.roles and self.roles.keys() & {"place", "score"}

        def is_player(column: int, word: str) -> bool:
            # "Red" beside "Red score" is a seat, and so are "Player 1" and "East".
            is_seat = word and not has_rows and self.columns(headers.beside(word, "score"))
            return (
                bool(headers.tagged(word)[0] == "player" or is_seat)
                and not headers.place(self.header[column])
                and not self.mostly(column, cells.is_number)
            )

        players = [column for column, word in enumerate(self.words) if is_player(column, word)]
        # Beside numbered players, a plain "Name" is the event's. Alone, it is a row per player.
        plain = [c for c in players if self.words[c] in headers.ROLES["player"]]
        repeated = len({self.words[column] for column in plain}) < len(plain)
        if not repeated and not any(f"{self.words[column]}1" in self.words for column in plain):
            players = [column for column in players if column not in plain]
        partners = {c: self._partner(c, players) for c in players[:SAMPLE_PAIRS]}
        if all(partners.values()):
            partners |= {c: self._partner(c, players) for c in players[SAMPLE_PAIRS:]}
        pairs = {column: partner for column, partner in partners.items() if partner}
        if len(pairs) < 2 or any(self.values(c, 1) for c in partners if c not in pairs):
            return not has_rows and self._as_sides()
        unsure = [
            c for role, c in pairs.values() if not (role or headers.says_result(self.header[c]))
        ]
        if unsure and self._as_sides():
            return True
        self.layout.pairs = pairs
        if self.roles.get("winner") in [column for role, column in pairs.values()]:
            del self.roles["winner"]
        return self._choose_shape(Shape.PAIRS)

    def as_places(self) -> bool:
        found, before = {}, 0
        for column, text in enumerate(self.header):
            if self.words[column] and (place := headers.place(text, before)):
                found[column] = before = place
        # Columns of scores may stand beside the columns of names.
        places = {c: place for c, place in found.items() if not self.mostly(c, _is_no_finisher)}
        if list(places.values()).count(1) > 1:  # Both "Winner" and "1st".
            places = {c: place for c, place in places.items() if self.words[c] != "winner"}
        # With no names below it, "1, 2, 3" is a row of results and not a header.
        has_two = {1, 2} <= {*places.values()} or {*places.values()} == {1, headers.LAST_PLACE}
        if not has_two or not any(self.values(c, 1) for c in places):
            return False
        if len(places) == 2 and sum(map(self._is_a_player, self.free())) > 3:
            return False  # "Winner" and "Runner-up", beside everyone's scores.
        unfinished = [c for c in self.free() if cells.is_unfinished(self.header[c])]
        self.layout.places = places | {c: DNF for c in unfinished if self.holds_names(c)}
        if self.roles.get("winner") in places:
            del self.roles["winner"]
        return self._choose_shape(Shape.PLACES)

    def _check_place(self) -> None:
        """A "Rank" or a "Position" is not always the finish."""
        roles = self.roles
        if "place" in self.chosen or "place" not in roles:
            return
        place, score = roles["place"], roles.get("score", len(self.header))
        beyond_a_gap = "" in self.header[max(score, roles["player"]) : place]
        if beyond_a_gap and len(self.values(place, SAMPLE_ROWS)) < len(
            self.values(score, SAMPLE_ROWS)
        ):
            del roles["place"]  # It belongs to a leaderboard beside the results.
            return
        vague = self.columns(headers.VAGUE_PLACES)
        if not any(cells.place(cell) == 1 for cell in self.values(place, SAMPLE_ROWS)):
            vague += [c for c in self.columns(["result"]) if self.mostly(c, cells.place)]
        if place in vague and any(
            self.values(column) not in ([], self.values(place)) for column in vague
        ):
            raise self.which(_("Which of %(columns)s is the finish?"), "place", vague)

    def _check_score(self) -> None:
        """Beside a "Score", a "Total" may be that with a bonus, or the season's so far."""
        if "score" in self.chosen or self.roles.keys() & {"place", "winner"}:
            return
        score = self.roles["score"]
        totals = [c for c in self.columns(headers.TOTALS) if self.mostly(c, cells.is_number)]
        is_whole = self.words[score].startswith(("total", "final"))
        if totals and not is_whole and self.values(totals[0]) != self.values(score):
            raise self.which(_("Which of %(columns)s decides?"), "score", [score, totals[0]])

    def as_rows(self) -> bool:
        layout, roles, chosen = self.layout, self.roles, self.chosen
        if "player" not in roles or not roles.keys() & {"place", "score", "winner"}:
            return False
        plain = [cells.plain(text) for text in self.header]
        for role, column in roles.items():
            matters = role not in ("score", "winner") or "place" not in roles
            if matters and role not in chosen and plain.count(plain[column]) > 1:
                message = _("Two columns are called %(header)s. Rename or delete one of them.")
                raise Refused(message % {"header": self.listed([column])})
        self._check_place()
        self._check_score()
        if "adjustment" in self.words and "reason" in self.words:
            roles |= {role: self.words.index(role) for role in ("adjustment", "reason")}
        self.find_time()
        others = self.columns(
            headers.ROUNDS if "table" in chosen else [*headers.ROLES["table"], *headers.ROUNDS]
        )
        others += self.columns(["season"] if "table" in roles else [])
        layout.rounds = [c for c in others if c not in roles.values() and self.values(c, 1)]
        if "table" not in roles and layout.rounds:
            roles["table"] = layout.rounds.pop(0)
        if not roles.keys() & {"table", "played_at"}:
            self.ask_if_turned()
            if tallies := self.columns(["tables", "played", "gamesplayed", "games", "wins"]):
                message = _(
                    "With %(columns)s, this looks like standings. An import needs each game's "
                    "own results."
                )
                raise Question(
                    message % {"columns": self.listed(tallies)}, flag="--column table=HEADER"
                )
        return True

    def ask_if_turned(self) -> None:
        games = [
            c for c, text in enumerate(self.header) if headers.is_game(text) or dates.is_day(text)
        ]
        if "player" in self.roles:
            games += [c for c in self.free() if self.header[c].isdecimal()]
        if len(games) > 1 and any(map(self.holds_names, range(games[0]))):
            if self.chosen.keys() & {"place", "score"}:
                return
            message = _("The columns %(columns)s look like games. Is each of them one?")
            whole = [self.choice(r, c) for r, c in self.roles.items() if r in ("place", "score")]
            label = _("No, they are the parts of one game")
            choices = [turning()]
            if whole and all(self.words[column].startswith("r") for column in games):  # Rounds.
                choices.append(whole[0]._replace(label=label))
            row = self.layout.header_index + 1
            raise Question(message % {"columns": self.listed(games)}, choices, row)

    def _is_a_player(self, column: int) -> bool:
        word, values = self.words[column], self.values(column)
        results = [value for value in values if not cells.is_absent(value)]
        # "Ada rank" beside "Ada" says more about one player.
        stems = {word.removesuffix(end) for end in (*headers.RESULTS, "knockouts", "rebuys")} - {
            word,
            "",
        }
        are_results = 2 * sum(map(cells.is_result, results)) >= len(results)
        counts_rows = len(values) > LONGEST_RUN and values == [
            str(n + 1) for n in range(len(values))
        ]
        return (
            self.header[column] not in ("", "#")
            and word not in headers.NOT_PLAYERS
            and not (
                headers.is_a_measure(self.header[column]) or headers.tagged(word)[0] == "score"
            )
            and stems.isdisjoint(self.words)
            and not counts_rows
            and (are_results or self.holds_outcomes(column))
        )

    def _owned(self, role: str) -> dict[str, int]:
        """The columns such as `Ada points`, by their player."""
        best_last = sorted(self.free(), key=lambda c: -headers.precedence(self.header[c], role))
        owners = {column: headers.owner(self.header[column], role) for column in best_last}
        return {
            cells.plain(owner): column
            for column, owner in owners.items()
            if owner and not headers.is_a_statistic(owner) and not self.holds_names(column)
        }

    def as_players(self) -> bool:
        results = [self.roles[role] for role in ("place", "score") if role in self.roles]
        if "player" in self.roles or any(
            self.words[c] != "total" and not self.holds_names(c) for c in results
        ):
            return False
        if any(cells.is_number(text) or dates.is_date(text) for text in self.header):
            return False
        self.find_time()
        layout = self.layout
        layout.players = [column for column in self.free() if self._is_a_player(column)]
        numeric = [c for c in layout.players if self.mostly(c, cells.is_result)]
        if not all(map(self.holds_outcomes, numeric)):  # Beside scores, "yes" is nobody's win.
            layout.players = [c for c in layout.players if c in numeric or not self.holds_names(c)]
        places, scores = self._owned("place"), self._owned("score")
        owned = places if len(places) > 1 and places.keys() >= scores.keys() else scores
        plain = [cells.plain(self.header[column]) for column in layout.players]
        unowned = [text for text in plain if not any(name in text for name in owned)]
        if len(owned) > max(len(unowned), 1) and owned.keys().isdisjoint(plain):
            layout.players = sorted(owned.values())
            if owned is places:
                layout.beside = {places[name]: {"score": c} for name, c in scores.items()}
        # One who has not played yet is a player all the same.
        if sum(bool(self.values(column, 1)) for column in layout.players) < 2:
            layout.players = []
            return False
        return self._choose_shape(Shape.PLAYERS)

    def with_extras(self) -> Layout:
        extras.find(self.layout, self.words, self.mostly)
        return self.layout

    def _choose_shape(self, shape: Shape) -> bool:
        """Settles on a shape whose rows are tables."""
        self.layout.shape = shape
        for role in ("player", "place", "score"):
            self.roles.pop(role, None)
        self.find_time()
        self.layout.rounds = [c for c in self.columns(headers.ROUNDS) if c not in self.layout.used]
        return True


def likely_header(rows: Rows) -> int:
    """The first of the top rows with the most different words in it."""

    def words(index: int) -> int:
        texts = {cell for cell in rows[index] if cell and not cells.is_result(cell)}
        return sum(not dates.is_date(text) for text in texts)

    return max(top_rows(rows), key=words)


def best_guess(rows: Rows) -> Layout:
    """What the headers alone say, for a sheet that `find` refuses."""
    row = _Candidate(rows, likely_header(rows), {}, ())
    row.find_roles()
    return row.layout


def _lacks(shape: Shape) -> str:
    if shape == Shape.PLACES:
        return _("The file does not have a column per place. The columns are %(columns)s.")
    if shape == Shape.PLAYERS:
        return _("The file does not have a column per player. The columns are %(columns)s.")
    return _("The file does not have player and score column pairs. The columns are %(columns)s.")


def find(
    rows: Rows, chosen: Mapping[str, str], ignored: Iterable[str] = (), shape: Shape | None = None
) -> Layout:
    """`chosen` gives the header for a role, where the user has named one."""
    for index in top_rows(rows):
        row = _Candidate(rows, index, chosen, ignored)
        tries = {Shape.PAIRS: row.as_pairs, Shape.PLACES: row.as_places, Shape.ROWS: row.as_rows}
        if "player" in chosen:
            tries = {Shape.ROWS: row.as_rows}
        if row.find_roles() and any(fits() for s, fits in tries.items() if shape in (None, s)):
            return row.with_extras()

    # Players' names could be any words, so this shape is the last to be tried.
    row = _Candidate(rows, likely_header(rows), chosen, ignored)
    found = row.listed(range(len(row.header)))
    if not row.find_roles():
        wanted = names.listed(map(quoted, chosen.values()))
        message = _("No header row has %(wanted)s. The columns are %(columns)s.")
        raise Refused(message % {"wanted": wanted, "columns": found})
    row.ask_if_turned()
    if shape in (None, Shape.PLAYERS) and row.as_players():
        return row.with_extras()
    if len(top_rows(rows)) == 1:
        raise Refused(_("The file has only one row. It needs a header, and results below it."))
    if shape and shape != Shape.ROWS:
        raise Refused(_lacks(shape) % {"columns": found})
    if "player" in row.roles:
        message = _(
            "No column holds places or scores. The columns are %(columns)s. "
            "If those are players, leave out %(column)s. If they are games, transpose the sheet."
        ) % {"columns": found, "column": row.listed([row.roles["player"]])}
        choices = [row.choice("score", c) for c in row.columns(["net", "profit"])]
        raise Question(message, choices, flag="--column place=HEADER or --column score=HEADER")
    message = _("No column holds the players' names. The columns are %(columns)s.")
    raise Question(message % {"columns": found}, flag="--column player=HEADER")
