"""The words that leagues put at the top of their columns."""

import re

from league.sheets.cells import plain


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


def _numbered(text: str) -> list[str]:
    return [
        f"{word}{end}" for end in ("id", "number", "no", "nr", "num", "") for word in _words(text)
    ]


# Within a role, an earlier word wins over a later one.
ROLES = {
    "table": _numbered("table, game, match, hanchan, pod, heat, tisch, spiel, bord, partie"),
    "played_at": _words(
        "playedat, date, datetime, dateandtime, dateplayed, playedon, gamedate, matchdate,"
        "timestamp, dato, datum, fecha, 日付"
    ),
    "player": _words(
        "player, playername, name, fullname, participant, entrant, nickname, member, username,"
        "gamertag, who, spieler, spiller, navn, joueur, nom, jugador, nombre, 名前"
    ),
    "place": _words(
        "place, finish, finishingposition, finishposition, finalposition, finalplace, placement,"
        "placing, position, pos, finalrank, rank, ranking, platz, placering, puesto, 順位"
    ),
    "score": _words(
        "score, finalscore, totalscore, points, totalpoints, pts, victorypoints, vp, vps, chips,"
        "punkte, point, puntos, 点数, total"
    ),
}
# Table numbers restart within these.
ROUNDS = _numbered("round, runde, week, night, session, day, event, tournament")
CLOCKS = _words("time, starttime, start")
SUMS = _words("total, totals, grandtotal, subtotal, sum, average, avg, 合計")
NOT_PLAYERS = {
    *SUMS,
    *ROUNDS,
    *CLOCKS,
    *ROLES["table"],
    *_words(
        "id, no, nr, number, index, row, season, year, month, players, seats, numplayers, duration,"
        "minutes, length, buyin, pot, prize, check, checksum, notes, note, comment, comments,"
        "host, location, venue, winner"
    ),
}


def word(header: str) -> str:
    """`Played At`, `played_at` and `Played at (UTC):` are one word."""
    return re.sub(r"\(.*\)|[\W_]", "", plain(header[:200]))
