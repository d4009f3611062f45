"""The worked seasons in points_cases.json."""

import json
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pytest

from league.rules.scoring import Rules
from tests.factories import AdjustmentFactory, SeasonFactory, TableFactory, player

CASES = json.loads((Path(__file__).parent / "points_cases.json").read_text(encoding="utf-8"))
each_case = pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])


def rules_of(case):
    return Rules(**{k: Decimal(v) if isinstance(v, str) else v for k, v in case["rules"].items()})


def moment_of(table):
    return datetime.fromisoformat(table["played_at"]).replace(tzinfo=UTC)


def opened(case):
    """The case's season, before its first table."""
    season = SeasonFactory(**case["rules"])
    season.refresh_from_db()
    for name, points in case["opening"].items():
        AdjustmentFactory(season=season, player=player(name), points=points)
    return season


def entered(season, table):
    return TableFactory(season=season, played_at=moment_of(table), places=table["places"])
