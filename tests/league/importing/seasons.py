"""Random seasons, and the sheets that leagues would keep of them.

A `Keeper` has the same habits for every file, so a season that has grown or been corrected is
written as next week's copy of the same sheet.
"""

import io
from datetime import date, timedelta
from itertools import groupby
from random import Random
from typing import NamedTuple

import xlsxwriter

from tests.league.importing.samples import text

NAMES = ["Ada", "Bram", "Zoë", "João Reis", "Cleo O'Neil", "Åsa", "Dov", "Léon Roy", "Max", "June"]
NAMED_LIKE_HEADERS = ["Uma", "Pot", "Best", "Round", "Host", "Win"]
HEADERS = {
    "table": ["table", "Game", "Game #", "Match ID", "Pod"],
    "date": ["date", "Date", "Played on", "Datum", "When"],
    "player": ["player", "Name", "Player name", "Spieler"],
    "place": ["place", "Finish", "Rank", "Pos"],
    "score": ["score", "Points", "Final score", "VP"],
}
DATES = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y", "%A, %B %d, %Y", "%y-%m-%d"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "xlsx"]
# Each says something of a game that is no result.
STRAYS = {
    "Notes": lambda random: random.choice(["", "close one", "late start; no pizza"]),
    "Host": lambda random: random.choice(NAMES),
    "Minutes": lambda random: random.randrange(40, 180),
    "Buy-in": lambda random: 20,
    "Map": lambda random: random.choice(["Hellas", "Elysium", "Tharsis"]),
    "Kitty": lambda random: random.randrange(200, 900),
    "Kesto": lambda random: random.randrange(100, 180, 5),
    "Checked": lambda random: random.choice(["yes", "no"]),
}
SUMMARIES = {
    "Total": sum,
    "Average": lambda values: round(sum(values) / len(values), 1),
    "Played": len,
    "Highest": max,
}


class Game(NamedTuple):
    day: date
    number: int
    scores: dict[str, int]  # In the order of their seats.

    @property
    def places(self):
        scores = self.scores.values()
        return {name: 1 + sum(s > own for s in scores) for name, own in self.scores.items()}

    @property
    def ranked(self):
        return sorted(self.scores, key=self.places.get)


def season(seed, nights=None):
    """With more nights, the same seed gives the same games first."""
    random = Random(seed)
    everyone = random.sample(NAMES, random.randint(4, 8))
    if random.random() < 0.3:
        everyone[0] = random.choice(NAMED_LIKE_HEADERS)
    sizes, most = random.choice([[4], [3, 4], [4, len(everyone)]]), random.choice([1, 1, 3])
    first, usual = date(2025, 1, 1) + timedelta(random.randrange(200)), random.randint(2, 8)
    games = []
    for night in range(nights or usual):
        for _ in range(random.randint(1, most)):
            seated = random.sample(everyone, random.choice(sizes))
            scores = random.sample(range(8, 99), len(seated))
            if random.random() < 0.2:
                scores[0] = scores[1]
            day = first + timedelta(weeks=night)
            games.append(Game(day, len(games) + 1, dict(zip(seated, scores, strict=True))))
    return games


class Keeper:
    """Someone who keeps a league's sheet, in one of the `SHAPES`."""

    def __init__(self, shape, seed):
        random = Random(f"{shape} {seed}")
        self.shape, self.seed = shape, seed
        self.words = {role: random.choice(words) for role, words in HEADERS.items()}
        self.strays = random.sample(list(STRAYS), random.choice([0, 1, 2]))
        self.strays_first = random.random() < 0.3
        self.title = random.choice([[], [], [["Thursday league"]], [["Results, so far"], []]])
        self.dates = random.choice(DATES)
        self.encoding = ENCODINGS[seed % len(ENCODINGS)]
        self.separator = random.choice(",,;\t")
        self.absent = random.choice(["", "", "-", "x", "DNR", "absent"])
        # For the shapes with a column for each player, or for each game.
        self.summary_columns = random.sample(list(SUMMARIES), random.choice([0, 0, 1, 2]))
        self.summary_rows = random.sample(list(SUMMARIES), random.choice([0, 0, 1, 2]))

    def truth(self, games):
        """Each table's day and places, as far as this shape can hold them."""
        if self.shape == "one game":
            games = games[:1]
        if self.shape == "wins and losses":
            return [(game.day, _winners_first(game)) for game in games]
        return [(game.day, game.places) for game in games]

    def options(self, games):
        """What this shape leaves for the user to say."""
        if self.shape == "one game":
            return {"played_at": str(games[0].day)}
        if self.shape == "dates without a year":
            return {"year": games[0].day.year}
        return {}

    def file(self, games):
        if self.shape == "a worksheet for each night":
            nights = groupby(games, lambda game: game.day)
            return _workbook({f"{day:%d %b %Y}": self._rows(list(own)) for day, own in nights})
        rows = self._rows(games)
        if self.encoding == "xlsx":
            return _workbook({"Results": rows})
        return text(rows, self._spelled, delimiter=self.separator).encode(self.encoding)

    def _spelled(self, cell):
        return cell.strftime(self.dates) if isinstance(cell, date) else str(cell)

    def _rows(self, games):
        header, body = SHAPES[self.shape](self, games)
        if "under players" in self.shape or self.shape in (
            "a column per game",
            "dates without a year",
        ):
            header, body = self._with_summaries(header, body)
        rows = [self._with_strays([self.words.get(cell, cell) for cell in header], self.strays)]
        for about, row in body:
            cells = [STRAYS[each](Random(f"{self.seed} {about} {each}")) for each in self.strays]
            rows.append(self._with_strays(row, cells))
        return [*self.title, *rows]

    def _with_summaries(self, header, body):
        def summary(name, cells):
            return SUMMARIES[name]([cell for cell in cells if isinstance(cell, int)])

        _labels, *columns = zip(*(row for _about, row in body), strict=True)
        rows = [
            (about, [*row, *(summary(n, row) for n in self.summary_columns)]) for about, row in body
        ]
        blanks = [""] * len(self.summary_columns)
        for name in self.summary_rows:
            rows.append((name, [name, *(summary(name, column) for column in columns), *blanks]))
        return [*header, *self.summary_columns], rows

    def _with_strays(self, row, strays):
        return [*strays, *row] if self.strays_first else [*row, *strays]


def _workbook(sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "d/m/yy", "in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for y, row in enumerate(rows):
                sheet.write_row(y, 0, row)
    return out.getvalue()


def _winners_first(game):
    winners = list(game.places.values()).count(1)
    return {name: 1 if place == 1 else winners + 1 for name, place in game.places.items()}


def _everyone(games):
    return list(dict.fromkeys(name for game in games for name in game.scores))


# Each shape gives its header, and its rows beside what each is about.


def _row_per_player(*header, in_order=False):
    def write(keeper, games):
        def row(game, name):
            cells = {
                "table": game.number,
                "date": game.day,
                "player": name,
                "place": game.places[name],
                "score": game.scores[name],
                "Result": "win" if game.places[name] == 1 else "loss",
                "Ranking": 0,
            }
            return [cells[column] for column in header]

        games = games[:1] if keeper.shape == "one game" else games
        seats = [(g, name) for g in games for name in (g.ranked if in_order else g.scores)]
        return header, [(game.number, row(game, name)) for game, name in seats]

    return write


def _column_per_place(keeper, games):
    places = range(1, max(len(game.scores) for game in games) + 1)

    def row(game):
        tied = ([name for name in game.scores if game.places[name] == p] for p in places)
        return [game.day, *map(", ".join, tied)]

    header = ["date", *[*["1st", "2nd", "3rd"], *(f"{p}th" for p in places[3:])]]
    return header, [(game.number, row(game)) for game in games]


def _column_pairs(keeper, games):
    seats = max(len(game.scores) for game in games)

    def row(game):
        cells = [cell for seat in game.scores.items() for cell in seat]
        return [game.day, *cells, *[""] * (2 * seats - len(cells))]

    pairs = [cell for n in range(1, seats + 1) for cell in (f"Player {n}", f"Score {n}")]
    return ["date", *pairs], [(game.number, row(game)) for game in games]


def _column_per_player(values, heading="{}", day=lambda day: day):
    def write(keeper, games):
        def row(game):
            own = getattr(game, values)
            return [day(game.day), *(own.get(name, keeper.absent) for name in _everyone(games))]

        header = ["date", *map(heading.format, _everyone(games))]
        return header, [(game.number, row(game)) for game in games]

    return write


def _column_per_game(keeper, games):
    def row(name):
        return [name, *(game.scores.get(name, keeper.absent) for game in games)]

    header = ["player", *(game.day for game in games)]
    return header, [(name, row(name)) for name in _everyone(games)]


SHAPES = {
    "places": _row_per_player("table", "date", "player", "place"),
    "scores": _row_per_player("date", "table", "player", "score"),
    "places and scores": _row_per_player("table", "date", "player", "score", "place"),
    "0 for no rank": _row_per_player("table", "date", "player", "Ranking", "score"),
    "wins and losses": _row_per_player("date", "table", "player", "Result"),
    "places without a game number": _row_per_player("date", "place", "player", in_order=True),
    "scores without a game number": _row_per_player("date", "player", "score"),
    "one game": _row_per_player("place", "player", in_order=True),
    "a worksheet for each night": _row_per_player("table", "player", "score"),
    "a column per place": _column_per_place,
    "column pairs": _column_pairs,
    "scores under players": _column_per_player("scores"),
    "places under players": _column_per_player("places"),
    "points columns": _column_per_player("scores", "{} points"),
    "dates without a year": _column_per_player("scores", day="{:%d %b}".format),
    "a column per game": _column_per_game,
}
