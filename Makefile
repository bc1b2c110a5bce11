PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-postgres lint setup

run: setup
	$(BIN)/mnemogate serve --config config.yaml $(ARGS)

test: setup
	$(BIN)/pytest $(ARGS)

# The tests of everything that is stored, again with PostgreSQL in the place of SQLite.
test-postgres: setup
	$(BIN)/pytest --postgres -m store $(ARGS)

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

# A model that cannot be fetched stops nothing: the gateway serves without it, and says so.
setup: .venv/.installed
	-$(BIN)/mnemogate fetch

.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("mnemogate needs Python 3.11 or newer; name one with PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	touch $@
