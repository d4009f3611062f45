import pytest
from django.test import Client
from hypothesis import HealthCheck, settings

from tests.factories import OrganizerFactory, ScorekeeperFactory, SeasonFactory

pytest.register_assert_rewrite("tests.helpers", "tests.processes.harness")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def signed_in(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def season(db):
    return SeasonFactory(slug="spring")


@pytest.fixture
def organizer(db):
    return signed_in(OrganizerFactory(username="olive"))


@pytest.fixture
def scorekeeper(db):
    return signed_in(ScorekeeperFactory(username="sam"))


@pytest.fixture
def saved(tmp_path):
    """Writes text or bytes to a file, and gives its path."""

    def save(content, name="results.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
