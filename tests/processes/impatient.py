"""The product's settings, with waits that are short enough for a test to sit through."""

from leaguenight.settings import *  # noqa: F403

SILENCE_SECONDS = 1
THREAD_WAIT_SECONDS = 1
LOCK_WAIT_SECONDS = 2
BACKUP_CHECK_SECONDS = 0.5
HEARTBEAT_SECONDS = 0.3
