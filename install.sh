#!/bin/sh
# Installs or upgrades League Night on a Mac or Linux, makes something to double-click, and opens it.
# The league's data is kept elsewhere, and this folder is not needed afterwards.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
PATH=$PATH:$HOME/.local/bin
work=$(mktemp -d)
trap 'rm -r "$work"; echo "League Night was not installed, for the reason above." >&2' EXIT

if ! command -v uv >/dev/null; then
  echo "Getting uv, which brings Python."
  installer=https://astral.sh/uv/install.sh
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --output "$work/uv.sh" $installer
  else
    wget --no-verbose --output-document "$work/uv.sh" $installer
  fi
  UV_INSTALL_DIR=$HOME/.local/bin sh "$work/uv.sh"
fi

echo "Installing League Night."
uv build --quiet --python 3.13 --wheel --out-dir "$work" "$here"
uv tool install --quiet --python 3.13 --no-build --force --reinstall "$work"/leaguenight-*.whl
program=$(uv tool dir --bin)/leaguenight

write_starter() {
  mkdir -p "$(dirname "$1")"
  cat >"$1" <<END
#!/bin/sh
"$program" open "\$@" && exit
echo "League Night cannot go on, for the reason above. Press Enter to close."
read -r _
exit 1
END
  chmod +x "$1"
}

if [ "$(uname)" = Darwin ]; then
  starter="$HOME/Desktop/League Night.command"
  write_starter "$starter"
  echo "From now on, double-click League Night on your desktop."
else
  share=${XDG_DATA_HOME:-$HOME/.local/share}
  starter=$program-open
  entry=$share/applications/leaguenight.desktop
  write_starter "$starter"
  mkdir -p "$share/applications" "$share/icons"
  cp "$here/static/icon.svg" "$share/icons/leaguenight.svg"
  cat >"$entry" <<END
[Desktop Entry]
Type=Application
Name=League Night
Exec="$starter"
Icon=$share/icons/leaguenight.svg
Terminal=true
Categories=Game;
END
  echo "From now on, open League Night from your applications."
fi

rm -r "$work"
trap - EXIT
exec "$starter" "$@"
