"""The words that leagues put at the top of their columns. They propose, and decide nothing."""

import re
from collections.abc import Collection

from league.files.cells import Cell, parsed
from league.files.name_lists import NAME_HEADERS
from league.importing.mapping import Role


def _numbered(words: str) -> str:
    endings = ("id", "number", "no", "nr", "num", "")
    return " ".join(word + ending for ending in endings for word in words.split())


# Within a role, an earlier word wins over a later one.
_OF_ROLES = {
    Role.TABLE: _numbered(
        "table game match hanchan pod heat tisch spiel bord partie mesa jogo partida 回戦 半荘 卓"
    ),
    Role.ROUND: _numbered(
        "round runde week night session day event tournament group season "
        "spieltag woche rodada semana etapa 節 ラウンド"
    ),
    Role.PLAYED_AT: "playedat date datetime dateandtime dateplayed playedon gamedate matchdate "
    "timestamp datum data 日付 日時 対局日 開催日 dato fecha",
    Role.TIME: "time starttime start uhrzeit zeit hora horário 時刻",
    Role.PLAYER: NAME_HEADERS,
    Role.PLACE: "place finish finished finishingposition finishposition finalposition finalplace "
    "placement placing position pos finalrank rank ranking platz platzierung rang colocação "
    "posição classificação lugar 順位 着順 placering puesto",
    Role.SCORE: "score finalscore totalscore points totalpoints pts victorypoints vp vps chips "
    "punkte siegpunkte pkt pontos pontuação placar 点数 得点 スコア ポイント 素点 "
    "point puntos poeng poäng punten punti total gesamt summe 合計",
    Role.WINNER: "winner iswinner winnername win won result outcome wl wld wdl winloss victory "
    "whowon wonby champion victor sieger gewinner sieg ergebnis vencedor ganhador resultado "
    "勝敗 勝者 結果 vinder vinnare winnaar gagnant vainqueur ganador vincitore",
    Role.SIDE: _numbered("side team pair partnership mannschaft paar dupla equipe チーム ペア")
    + " teamname",
    Role.KNOCKOUTS: "knockouts knockout kos ko bounties eliminations kills eliminações",
    Role.REBUYS: "rebuys rebuy reentries recompras リバイ",
    Role.MULTIPLIER: "multiplier pointsmultiplier multiplikator multiplicador 倍率",
    Role.GAME: "gamename gametitle boardgame game spiel jogo ゲーム",
    Role.VENUE: "venue location ort spielort local 会場 場所",
    Role.ADJUSTMENT: "adjustment",
    Role.REASON: "reason",
}
OF_ROLE = {role: text.split() for role, text in _OF_ROLES.items()}


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# In brackets after a name, these tell of the night. Others, such as a town, tell namesakes apart.
NOTES = _set(
    "new newbie newcomer guest visitor sub substitute late host neu gast ersatz "
    "novo nova convidado convidada visitante 初 初参加 新 新人 ゲスト 代打"
)
RESULT = _set("result ergebnis resultado 結果")
TOTAL = _set("total totals grandtotal subtotal sum gesamt summe zwischensumme soma 合計 小計 計")
SUMMARY = TOTAL | _set(
    "average avg mean totalpoints totalscore wins gamesplayed schnitt durchschnitt média 平均"
)
# What two sides count, in a match.
TALLY = _set("wins goals legs legswon sets frames games gameswon runs racks tore sätze gols")
GAMES_PLAYED = _set("tables played gamesplayed games wins spiele jogos 試合数")
STANDINGS = _set("standings leaderboard ranking rankings summary totals stats rules tabelle")
PARTNER = ("partner", "teammate", "makker", "parceir", "compañer", "パートナー")
OPPONENT = ("opp", "against", "versus", "vs", "gegner", "adversário", "oponente", "対戦相手")
# Who is named under these did not play for it.
BYSTANDER = _set(
    "host dealer referee scorer reporter unavailable absent away missing apologies bye notes "
    "umpire gastgeber abwesend schiedsrichter anfitrião ausente árbitro 欠席 審判"
)
# A date beside one of these is the file's own, and not its games'.
SAVED = _set(
    "exported generated created updated modified printed saved downloaded stand exportiert "
    "erstellt aktualisiert exportado gerado criado atualizado 出力日 作成日 更新日 最終更新"
)
BYE = _set("bye freilos spielfrei folga 不戦勝")
_BYES = BYE | _set("and und e 1 2 3 4 5 6 7 8 a b")
FIRST_SIDE = _set("1 a one home white heim weiss casa mandante 先手")
PERSON = _set("player spieler jogador nickname")
DATE_PARTS = ["year", "month", "day"]
TEAM = _set("team pair side mannschaft dupla equipe チーム")
# A finish that these go with is not this game's.
OTHER_RANK = _set("start starting seat turn grid before previous league overall season avg average")
# Numbers that are no game's scores.
MONEY = _set(
    "prize prizes payout winnings won cash money paid buy buyin fee bounty rating elo handicap "
    "hcp age seat seed id league season bonus penalty einsatz prêmio"
)
# Nobody is called any of these.
NO_NAME = SUMMARY | _set(
    "id no nr num number index row season year month date players seats numplayers entries "
    "entrants duration minutes mins hours length time buyin fee prize payout checksum notes note "
    "comment comments location venue hands rounds turns generations rebuys knockouts multiplier "
    "count score points pts winner winning attended attendance played percent pct difference "
    "dauer minuten anzahl jahr monat notizen duração minutos jogadores ano mês observações "
    "時間 人数 回戦数 備考 メモ"
)
# These are statistics too, but somebody may be called so.
STATISTIC = NO_NAME.union(MONEY, TALLY) | _set(
    "net gross stack profit loss losses lost draws balance amount cost cashout buyout addon addons "
    "pot rake host check hand diff tables matches median margin spread rate streak result checkout "
    "darts when losing high highest low lowest best top order turn level place rank ranking "
    "position pos chips チップ 収支"
)
_GAMES = {*OF_ROLE[Role.TABLE], *OF_ROLE[Role.ROUND], "g", "r", "w", "wk", "rd"}
_PERSON = "player|name|team|side|seat|p|spieler|jogador|time|equipe|プレイヤー|選手"
_POSITION = (
    "one|two|three|four|five|six|east|south|west|north|home|away|visitor|white|black|"
    "heim|gast|weiss|schwarz|casa|fora|mandante|visitante|brancas|pretas|[東南西北]家?|先手|後手"
)
_SEAT = re.compile(
    rf"(?:{_PERSON})+(?:\d+|[a-h]|{_POSITION})(?:name)?|(?:{_POSITION})(?:{_PERSON})*"
    rf"|(?:(?:{_PERSON})(?:\d|[ab])|{_POSITION})(?:{_PERSON})?(?:\d|[ab])"  # `Team 1 player 2`
)
_OWNED = {
    role: re.compile(
        r"(.+?)(?:['’]s)?(?:[\s_:(.-]+|(?=[^\x00-\x7f]))(?:final |total )?({0})\)?"
        r"|({0})[\s_:(.-]+(.+?)\)?".format("|".join(OF_ROLE[role])),
        re.IGNORECASE,
    )
    for role in (Role.PLACE, Role.SCORE, Role.KNOCKOUTS, Role.REBUYS)
}
LAST_PLACE = 9999


def has(header: Cell, words: Collection[str]) -> bool:
    """Whether it is one of these words, or has one among its own."""
    return any(word in words for word in (header.word, *header.words))


def is_statistic(header: Cell) -> bool:
    return "%" in header or header == "#" or has(header, STATISTIC)


def is_a_score(header: Cell) -> bool:
    """`Game points` or `Spielpunkte`, but not `League points`."""
    has_the_word = has(header, OF_ROLE[Role.SCORE]) or header.word.endswith(("punkte", "点"))
    return has_the_word and not has(header, MONEY)


def is_known(header: Cell) -> bool:
    has_a_role = any(header.word in words for words in OF_ROLE.values())
    return has_a_role or is_seat(header) or header.word in NO_NAME


def is_seat(header: Cell) -> bool:
    """Whether it reads like `Player 1`, `East` or `Home team`."""
    return bool(_SEAT.fullmatch(header.word))


def is_bye(cell: Cell) -> bool:
    """`Bye`, `Bye 2` or `Bye & Bye`."""
    return bool(cell.words) and cell.words[0] in BYE and _BYES.issuperset(cell.words)


def is_game(header: Cell) -> bool:
    """Whether it reads like `Week 3`."""
    stem = header.word.removeprefix("第").strip("0123456789")
    return stem in _GAMES and any(map(str.isdecimal, header.words))


def is_game_label(cell: Cell) -> bool:
    return cell.is_date or cell.isdecimal() or is_game(cell)


def place(header: Cell, before: int = 0) -> int | None:
    """The place that `1st`, `Pos 1` or `5th-6th` heads.

    A high number may be a year or a prize, so it is a place only if it follows the one `before`.
    """
    if header.word in ("last", "lastplace", "loser", "verlierer", "perdedor", "敗者"):
        return LAST_PLACE
    if header.word in ("sieger", "gewinner", "vencedor", "勝者"):
        return 1
    rest = " ".join(word for word in header.words if word not in OF_ROLE[Role.PLACE])
    found = parsed(re.sub(r"(?<=\w) \d\d?\D*$", "", rest or header)).place
    return int(found) if found and (found < 99 or found == before + 1) else None


def owned(header: Cell) -> tuple[Cell, Role, int] | None:
    """Of `Ada points` or `points_Ada`: Ada, the role, and how early its word is in that role's."""
    for role, pattern in _OWNED.items():
        if match := pattern.fullmatch(header[:200]):
            word = (match[2] or match[3]).casefold()
            rank = OF_ROLE[role].index(word) if word in OF_ROLE[role] else 0
            return parsed(match[1] or match[4]), role, rank
    return None
