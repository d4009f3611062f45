"""The words that leagues put at the top of their columns."""

import re

from league.importing.sheets import cells


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


def _numbered(text: str) -> list[str]:
    return [
        f"{word}{end}" for end in ("id", "number", "no", "nr", "num", "") for word in _words(text)
    ]


# Within a role, an earlier word wins over a later one.
ROLES = {
    "table": _numbered(
        "table, game, match, hanchan, pod, heat, tisch, spiel, bord, partie, 回戦, 半荘"
    ),
    "played_at": _words(
        "playedat, date, datetime, dateandtime, dateplayed, playedon, gamedate, matchdate,"
        "timestamp, dato, datum, fecha, 日付"
    ),
    "player": _words(
        "player, playername, name, fullname, participant, entrant, nickname, member, username,"
        "gamertag, who, spieler, spiller, navn, joueur, nom, jugador, nombre, 名前"
    ),
    "place": _words(
        "place, finish, finished, finishingposition, finishposition, finalposition, finalplace,"
        "placement, placing, position, pos, finalrank, rank, ranking, platz, placering, puesto,"
        "順位"
    ),
    "score": _words(
        "score, finalscore, totalscore, points, totalpoints, pts, victorypoints, vp, vps, chips,"
        "punkte, point, puntos, poeng, poäng, punten, punti, pontos, 点数, total"
    ),
}
# What else a sheet may say. A plain "Game" is not here, because it is often the table's number.
EXTRAS = {
    "knockouts": _words("knockouts, knockout, kos, ko, bounties, eliminations, kills"),
    "rebuys": _words("rebuys, rebuy, reentries"),
    "multiplier": _words("multiplier, pointsmultiplier"),
    "game": _words("gamename, gametitle, boardgame"),
    "venue": _words("venue, location"),
}
WINNERS = _words(
    "winner, iswinner, winnername, win, won, result, outcome, wl, wld, wdl, winloss, victory,"
    "whowon, wonby, champion, victor, sieger, gewinner, ergebnis, vinder, vinnare, winnaar,"
    "gagnant, vainqueur, ganador, vincitore, vencedor, 勝敗, 勝者"
)
# What two sides count, in a match.
TALLIES = _words("wins, goals, legs, legswon, sets, frames, games, gameswon, runs, racks")
PARTNERS, OPPONENTS = ("partner", "teammate", "makker"), ("opponent", "versus", "vs", "gegner")
LAST_PLACE = 9999
# Table numbers restart within these.
ROUNDS = _numbered("round, runde, week, night, session, day, event, tournament, group")
CLOCKS = _words("time, starttime, start")
TOTALS = _words("total, totals, grandtotal, subtotal, 合計")
SUMS = [*TOTALS, *_words("sum, average, avg, totalpoints, totalscore, wins, gamesplayed")]
RESULTS = [*ROLES["place"], *ROLES["score"]]
VAGUE_PLACES = _words("position, pos, rank, ranking")
NOT_PLAYERS = {
    *SUMS,
    *ROUNDS,
    *CLOCKS,
    *ROLES["table"],
    *_words(
        "id, no, nr, number, index, row, season, year, month, players, seats, numplayers, duration,"
        "minutes, length, buyin, pot, prize, check, checksum, notes, note, comment, comments,"
        "host, location, venue, winner, hands, rounds, turns, rake, fee, rebuys, entries,"
        "hand, diff, generations, multiplier, pointsmultiplier, knockouts"
    ),
}

_MEASURES = {*_words("score, points, pts, total, average, count, number, length, duration")}
_NOT_SCORES = {
    *_words(
        "prize, prizes, payout, winnings, won, cash, money, paid, buy, buyin, fee, bounty, rating,"
        "elo, handicap, age, seat, seed, id, league, season, bonus, penalty"
    )
}
_STATISTICS = {
    *_MEASURES,
    *SUMS,
    *RESULTS,
    *TALLIES,
    *_NOT_SCORES,
    *EXTRAS["knockouts"],
    *EXTRAS["rebuys"],
    *_words(
        "net, gross, stack, profit, loss, losses, lost, draws, balance, amount, cost, cashout,"
        "buyout, addon, addons, pot, rake, played, tables, matches, rounds, turns, hands, mean,"
        "median, margin, spread, diff, difference, percent, pct, rate, streak, result, uma, oka,"
        "checkout, darts, mins, minutes, hours, time, date, when, num, nr, players, attendance,"
        "winning, winner, losing, high, highest, low, lowest, best, top,"
        "entrants, order, turn, level, summe, gesamt, チップ, 収支, 得点, 素点, 着順, 回戦数"
    ),
}
_STANDINGS = {*_words("standings, leaderboard, ranking, rankings, summary, totals, stats, rules")}
_GAMES = {*ROUNDS, *ROLES["table"], "g", "r", "w", "wk", "rd"}
_OWNED = {
    role: re.compile(
        r"(.+?)(?:['’]s)?(?:[\s_:(.-]+|(?=[^\x00-\x7f]))(?:final |total )?(?:{0})\)?"
        r"|(?:{0})[\s_:(.-]+(.+?)\)?".format("|".join(ROLES[role])),
        re.IGNORECASE,
    )
    for role in ("place", "score")
}
_SEAT = re.compile(r"(?:player|p|seat)?(\d+|[a-h]|east|south|west|north|)")


@cells.remembered
def word(header: str) -> str:
    """`Played At`, `played_at` and `Played at (UTC):` are one word."""
    return re.sub(r"\(.*\)|[\W_]", "", cells.plain(header[:200]))


@cells.remembered
def tagged(word: str) -> tuple[str, str]:
    """The role and the seat in `player1`, `p1pts` or `eastscore`. A seat alone is its player."""
    for role in ("score", "place", "player"):
        for each in ROLES[role]:
            rest = word.removeprefix(each) if word.startswith(each) else word.removesuffix(each)
            if rest != word and (seat := _SEAT.fullmatch(rest)):
                return role, seat[1]
    seat = _SEAT.fullmatch(word)
    return ("player", seat[1]) if seat and len(word) > 1 and not word.isdecimal() else ("", word)


def seat_in(word: str, endings: list[str]) -> str:
    """The seat in `p1knockouts`, given the words for knockouts."""
    for each in endings:
        rest = word.removeprefix(each) if word.startswith(each) else word.removesuffix(each)
        if rest != word and (seat := _SEAT.fullmatch(rest)):
            return seat[1]
    return ""


def place(header: str, before: int = 0) -> int | None:
    """The place that `1st`, `Pos 1` or `5th-6th` heads.

    A high number may be a year or a prize, so it is a place only if it follows the one `before`.
    """
    text = cells.plain(header[:200].replace("_", " "))
    if word(text) in ("last", "lastplace", "loser"):
        return LAST_PLACE
    role, seat = tagged(word(text))
    found = cells.place(seat if role == "place" else re.sub(r"(?<=\w) ?[-–/] ?\d\d?\D*$", "", text))
    return int(found) if found and (found < 99 or found == before + 1) and found % 1 == 0 else None


def is_game(header: str) -> bool:
    """Whether it reads like `Week 3`."""
    return word(header)[-1:].isdecimal() and word(header).rstrip("0123456789") in _GAMES


def is_a_measure(header: str) -> bool:
    """Whether it reads like `Winning score`, and not like a name."""
    return not _MEASURES.isdisjoint(cells.plain(header[:200]).split())


def beside(word: str, role: str) -> list[str]:
    """The headers that go with a seat's: `redscore` for `red`, or for `redplayer`."""
    stem = re.sub("^(player|name)|(player|name)$", "", word)
    return [joined for each in ROLES[role] if stem for joined in (stem + each, each + stem)]


def parts(header: str) -> list[str]:
    """The words in `Buy-in`, `team1_wins` or `cashOut`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", header[:200])
    return re.findall(r"[^\W\d_]+|\d+", cells.plain(spaced))


def is_a_statistic(header: str) -> bool:
    """Whether it reads like `net` or `Legs won`. It may still be somebody's name."""
    found = parts(header)
    return "%" in header or not _STATISTICS.isdisjoint([*found, "".join(found)])


def is_a_seat(name: str) -> bool:
    """Whether it reads like `2`, `East` or `Team 1`."""
    return bool(re.fullmatch(rf"(?:team|side)?(?:{_SEAT.pattern}|home|away)", word(name)))


def says_result(header: str) -> bool:
    """Beside a name, an empty header says so too."""
    return not word(header).strip("0123456789") or "result" in word(header)


def is_a_sum(name: str) -> bool:
    return word(name) in SUMS


def is_beside_the_point(header: str) -> bool:
    """Whether it is money, or a rating: numbers that are no game's scores."""
    return bool(re.search("[$€£¥%]", header)) or not _NOT_SCORES.isdisjoint(parts(header))


def is_standings(name: str) -> bool:
    return not _STANDINGS.isdisjoint(parts(name))


def owner(header: str, role: str) -> str:
    """Ada, in `Ada points`, `points_Ada` or `Ada (pts)`, for the role of score."""
    match = _OWNED[role].fullmatch(header[:200])
    return next(filter(None, match.groups())) if match else ""


def precedence(header: str, role: str) -> int:
    """Of `Ada points` and `Ada chips`, the lower one decides."""
    rest = word(header).replace(word(owner(header, role)), "", 1)
    return ROLES[role].index(rest) if rest in ROLES[role] else len(ROLES[role])


def side(word: str) -> tuple[str, str]:
    """The side in `team1wins` or `homelegs`, and the rest of the word."""
    if word in ("white", "black"):
        return word, ""
    match = re.fullmatch(r"(?:team|side|player|p)?(\d|home|away)(\D*)", word)
    if match:
        return match[1], match[2]
    match = re.fullmatch(r"(\D+?)(?:team|side|player|p)?(\d|home|away)", word)
    return (match[2], match[1]) if match else ("", word)
