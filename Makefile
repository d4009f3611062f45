PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal
# Some containers set it, and then each process of each run compiles every test again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run install install-dev test test-long test-browser lint bench messages
.PHONY: package test-windows test-online test-mac-and-linux check-wheels

run: install
	$(BIN)/python manage.py serve --demo

install: $(VENV)/installed

install-dev: $(VENV)/installed-dev

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev,postgres]'
	touch $@

node_modules/installed: package.json
	npm install --no-audit --no-fund --no-package-lock
	touch $@

test test-long test-browser lint bench messages: install-dev
package test-online test-mac-and-linux: install-dev

test:
	$(PYTEST) --ignore tests/browser --ignore tests/installs -m "not long_run"

test-long:
	$(PYTEST) --ignore tests/browser --ignore tests/installs -m long_run

test-browser:
	$(PYTEST) tests/browser

package:
	$(BIN)/python release/package.py

# Needs wine, wine64, gcc-mingw-w64-x86-64-win32 and chromium.
test-windows: package
	$(BIN)/pytest tests/installs/test_windows.py

# Needs caddy, micromamba and root.
test-online:
	$(BIN)/pytest tests/installs/test_online.py

# Needs micromamba.
test-mac-and-linux:
	$(BIN)/pytest tests/installs/test_mac_and_linux.py

check-wheels: install-dev
	$(BIN)/python release/wheels.py

messages:
	$(BIN)/python -m tests.catalogs

# The benchmark runs this release beside the working copy.
.bench/f5feb90/.venv/installed:
	mkdir -p .bench/f5feb90
	git archive f5feb90 | tar -x -C .bench/f5feb90
	$(MAKE) -C .bench/f5feb90 install VENV=.venv

bench: install .bench/f5feb90/.venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --upgrade --target .bench 'openskill>=6,<7' 'trueskill>=0.4,<0.5'
	npm install --silent --no-save --prefix .bench brackets-manager@1 brackets-json-db@1 brackets-memory-db@1
	PYTHONPATH=.bench NODE_PATH=.bench/node_modules $(BIN)/python -m tests.bench $(ONLY)

lint: node_modules/installed
	node_modules/.bin/eslint --max-warnings 0 static/js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings
