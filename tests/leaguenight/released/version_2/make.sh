#!/usr/bin/env bash
# Makes this folder's files. README.md says how to run it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cd "$1"
LEAGUENIGHT_DATA_DIR=$(mktemp -d)
trap 'rm -r "$LEAGUENIGHT_DATA_DIR"' EXIT
export LEAGUENIGHT_DATA_DIR LEAGUENIGHT_TIME_ZONE=UTC PYTHONPATH="$1:$here/.."

fill() {
  python manage.py migrate --verbosity 0
  python manage.py shell --verbosity 0 --command \
    'from django.conf import settings; from version_2 import fill; fill.fill(settings.DATA_DIR)'
  python manage.py verify
}

export DATABASE_URL=postgresql:///postgres
fill
# Without psql's own commands, so that any client can load it.
pg_dump --no-owner --no-privileges --rows-per-insert 1000 postgres |
  grep -Ev '^(--|\\(un)?restrict|SET transaction_timeout|$)' |
  gzip -9 --no-name >"$here/postgresql.sql.gz"

unset DATABASE_URL
fill
python manage.py backup "$here/league.backup"
mkdir -p "$here/printed"
for slug in spring autumn bell riichi poker sheet weeklies thursdays; do
  python manage.py standings $slug --format csv >"$here/printed/$slug.standings.csv"
  python manage.py export_results $slug >"$here/printed/$slug.results.csv"
done
for slug in spring-playoff cup replayed week-1 week-2; do
  python manage.py export_bracket $slug | python -m json.tool --compact >"$here/printed/$slug.json"
done
gzip -9 --no-name <"$LEAGUENIGHT_DATA_DIR/league.sqlite3" >"$here/league.sqlite3.gz"
