PYTHON ?= python3
BIN := .venv/bin
RELEASED := c19aae3

.PHONY: run install test lint bench

run: install
	$(BIN)/python manage.py serve --demo

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev,postgres]'
	touch $@

test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

bench: install
	$(BIN)/pip install --quiet --disable-pip-version-check --upgrade --target .bench 'openskill>=6,<7'
	npm install --silent --no-save --prefix .bench brackets-manager@1 brackets-json-db@1
	PYTHONPATH=.bench NODE_PATH=.bench/node_modules $(BIN)/python -m tests.bench $(ONLY)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	for package in league brackets leaguenight; do \
		$(BIN)/griffe check $$package --search . --against $(RELEASED) --extensions tests/promises.py || exit; \
	done
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings
