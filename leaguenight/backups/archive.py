"""One file with the whole league, for either database. docs/internals.md gives its format."""

import gzip
import json
import zlib
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from django.apps import apps
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, connections
from django.db.models import Field, Model, Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from brackets.models import Bracket, Report
from league import ledger
from league.errors import Refused
from league.files.limits import MAX_BYTES
from league.history import events
from league.models import (
    Change,
    Invitation,
    NightRanks,
    Player,
    Receipt,
    Season,
    Table,
    Upload,
    WriteLock,
    bulk,
    log,
    reading,
    upgrades,
    versions,
    writing,
)
from league.models.bulk import analyze, insert_rows
from league.models.writes import apply_points
from leaguenight.backups import wrong_files
from leaguenight.chat.models import Message, Permit
from leaguenight.club.models import Club
from leaguenight.play import cases

FORMAT, VERSION = "League Night backup", 3
LONGEST_LINE = 10_000_000
MOST_UNPACKED = 4_000_000_000
CHUNK = 2000
KEPT_APPS = ("league", "brackets", "club")
# Left out, and emptied by a restore, which must not bring a used link back to life.
TRANSIENT = (Upload, Invitation, Receipt, Message, Permit)
DAMAGE = (
    OSError, EOFError, zlib.error, ValueError, TypeError, LookupError, OverflowError,
    RecursionError, ValidationError, IntegrityError, DataError,
)  # fmt: skip


class Summary(NamedTuple):
    """A league's name and how much it holds. A backup's first line has these."""

    name: str
    seasons: int
    players: int
    tables: int
    brackets: int
    matches: int
    accounts: int
    changes: int

    @classmethod
    def now(cls) -> "Summary":
        return cls(
            name=Club.current().name,
            seasons=Season.objects.count(),
            players=Player.objects.filter(merged_into=None).count(),
            tables=Table.objects.count(),
            brackets=Bracket.objects.count(),
            matches=Report.objects.count(),
            accounts=User.objects.count(),
            changes=Change.objects.count(),
        )

    @property
    def is_empty(self) -> bool:
        return not any(self)


class Contents(NamedTuple):
    summary: Summary
    accounts: set[str]
    last_change: datetime | None


def kept_models() -> list[type[Model]]:
    ours = [model for app in KEPT_APPS for model in apps.get_app_config(app).get_models()]
    return [
        User,
        *(
            model
            for model in ours
            if model not in (WriteLock, versions.CacheVersion, NightRanks, *TRANSIENT)
        ),
    ]


def _fields(model: type[Model]) -> dict[str, Field]:
    return {field.attname: field for field in model._meta.concrete_fields}


def _as_text(value: Any) -> str:
    """As a field's `to_python` reads it back."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def write_version() -> str:
    """Changes with every write. A backup's first line has it, as "stamp"."""
    return dict(versions.read([versions.ANY_WRITE])).get(versions.ANY_WRITE, "")


def write(file: IO[bytes]) -> None:
    with reading(), gzip.open(file, "wt", compresslevel=6, encoding="utf-8") as out:

        def line(value: Any) -> None:
            out.write(json.dumps(value, default=_as_text, ensure_ascii=False) + "\n")

        holds = Summary.now()._asdict()
        line({"format": FORMAT, "version": VERSION, "holds": holds, "stamp": write_version()})
        for model in kept_models():
            rows, columns = model._default_manager.order_by("pk"), list(_fields(model))
            line({"model": model._meta.label, "columns": columns, "rows": rows.count()})
            for row in rows.values_list(*columns).iterator(CHUNK):
                line(row)
        line({"end": True})


def may_replace(path: Path) -> bool:
    """Whether a file is empty, or an earlier backup."""
    with suppress(*DAMAGE), gzip.open(path) as packed:
        return not path.stat().st_size or FORMAT.encode() in packed.readline(100)
    return False


def _lines(file: IO[bytes]) -> Iterator[Any]:
    with gzip.open(file) as packed:
        while text := packed.readline(LONGEST_LINE):
            if packed.tell() > MOST_UNPACKED:
                raise Refused(
                    _("The backup unpacks to more than the limit of %d GB.")
                    % (MOST_UNPACKED // 10**9)
                )
            yield json.loads(text)


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise Refused(
            _("The file is damaged, or is not a League Night backup. Nothing was changed.")
        ) from error


def read_head(file: IO[bytes]) -> tuple[dict[str, Any], Iterator[Any]]:
    """Its first line and the rest, or a refusal that says where such a file belongs."""
    lines, head = _lines(file), None
    with suppress(gzip.BadGzipFile, ValueError, RecursionError):
        head = next(lines, None)
    if not isinstance(head, dict) or head.get("format") != FORMAT:
        file.seek(0)
        raise wrong_files.refusal(file.read(MAX_BYTES))
    if head["version"] > VERSION:
        raise Refused(
            _("This backup has format %s, from a later release. Upgrade first.") % head["version"]
        )
    return head, lines


def sections(lines: Iterator[Any]) -> Iterator[tuple[type[Model], list[str], list[Any]]]:
    """Each model with its columns, and its rows a chunk at a time."""
    models = {model._meta.label: model for model in kept_models()}
    section: dict[str, Any]
    while "end" not in (section := next(lines, {})):
        for start in range(0, section["rows"], CHUNK):
            count = min(CHUNK, section["rows"] - start)
            if len(rows := list(islice(lines, count))) < count:
                raise EOFError
            yield models[section["model"]], section["columns"], rows
    if list(islice(lines, 1)):  # Reading to the end is also what checks gzip's checksum.
        raise ValueError("There is more after its end.")


def _load(model: type[Model], columns: list[str], rows: list[list[Any]]) -> None:
    """A column that the backup is too old to have gets its default."""
    fields = _fields(model)
    added = {name: field.get_default() for name, field in fields.items() if name not in columns}
    ordered = [fields[name] for name in [*columns, *added]]
    database = connections["default"]
    values = [
        [
            field.get_db_prep_save(field.to_python(value), database)
            for field, value in zip(ordered, [*row, *added.values()], strict=True)
        ]
        for row in rows
    ]
    insert_rows(model, [field.column for field in ordered], values)


def _empty() -> None:
    """Sessions and phones go too: an id may be somebody else's in the backup."""
    others = [apps.get_model(label) for label in ("admin.LogEntry", "sessions.Session")]
    others += [User.groups.through, User.user_permissions.through, NightRanks, *TRANSIENT]
    others += apps.get_app_config("play").get_models()
    with connection.cursor() as cursor:
        for model in [*others, *kept_models()]:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")


def _replace_with(lines: Iterator[Any]) -> None:
    _empty()
    for model, columns, rows in sections(lines):
        _load(model, columns, rows)
    analyze(*kept_models())
    connection.check_constraints()


def waiting_reports() -> int:
    return len(cases.read(Q()).waiting)


def reports_lost() -> str:
    """What a restore would lose for good, in a sentence. Empty if there is nothing."""
    count = waiting_reports()
    message = ngettext(
        "%(count)s waiting report from a player's phone goes, since no backup holds it.",
        "%(count)s waiting reports from players' phones go, since no backup holds them.",
        count,
    )
    return message % {"count": count} if count else ""


def restore(file: IO[bytes], *, replace: bool, by: str) -> None:
    with refusing_damage():
        head, lines = read_head(file)
        with writing():
            if not replace and any(m.objects.exists() for m in (Season, Player, Bracket, User)):
                message = _("This league already has data, which a restore would replace.")
                raise Refused(f"{message} {reports_lost()}".strip(), "--replace")
            _replace_with(lines)
            bulk.catch_up()
            if head["version"] == 1:
                upgrades.league_of_release_1(apps)
                upgrades.brackets_of_release_1(apps)
            if head["version"] == 2:
                upgrades.weeklies_of_release_2(apps)
            for season in Season.objects.all():
                ledger.touch(season.pk)
            WriteLock.begin_era()
            log(by, events.BACKUP_RESTORED())
            apply_points()  # A caller's own write would replay only later, past this refusal.


def _rows(file: IO[bytes]) -> Iterator[tuple[str, dict[str, Any]]]:
    _head, lines = read_head(file)
    for model, columns, rows in sections(lines):
        for row in rows:
            yield model._meta.label, dict(zip(columns, row, strict=True))


def contents_of(file: IO[bytes]) -> Contents:
    """Reads a backup through, without restoring it."""
    counts: Counter[str] = Counter()
    name, accounts, changes = "", set(), []
    with refusing_damage():
        for label, row in _rows(file):
            if label == "league.Player" and row["merged_into_id"]:
                continue
            counts[label] += 1
            if label == "club.Club":
                name = str(row["name"])
            elif label == "auth.User":
                accounts.add(str(row["username"]))
            elif label == "league.Change":
                changes.append(timezone.localtime(datetime.fromisoformat(row["made_at"])))
    summary = Summary(
        name=name,
        seasons=counts["league.Season"],
        players=counts["league.Player"],
        tables=counts["league.Table"],
        brackets=counts["brackets.Bracket"],
        matches=counts["brackets.Report"],
        accounts=counts["auth.User"],
        changes=counts["league.Change"],
    )
    return Contents(summary, accounts, max(changes, default=None))


def head_of(path: Path) -> dict[str, Any]:
    with path.open("rb") as file, refusing_damage():
        return read_head(file)[0]


def summary_of(path: Path) -> Summary:
    """From its first line, unless it is of a release that wrote none there."""
    stated = head_of(path).get("holds")
    if isinstance(stated, dict) and set(stated) == set(Summary._fields):
        return Summary(**stated)
    with path.open("rb") as file:
        return contents_of(file).summary
