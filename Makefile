PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv-lowest

.PHONY: run test test-postgres test-lowest lint docs setup setup-dev

run: setup
	$(BIN)/mnemogate serve --config config.yaml $(ARGS)

test: setup-dev
	$(BIN)/pytest $(ARGS)

# The tests of everything that is stored, again with PostgreSQL in the place of SQLite.
test-postgres: setup-dev
	$(BIN)/pytest --postgres -m store $(ARGS)

# All tests, with each dependency at the lowest version that pyproject.toml allows.
test-lowest: $(LOWEST)/.installed
	-$(LOWEST)/bin/mnemogate fetch
	$(LOWEST)/bin/pytest $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

# The manual's tables of settings, commands and API calls.
docs: .venv/.installed
	$(BIN)/python -m docs.generate

# A model that cannot be fetched stops nothing: the gateway serves without it, and says so.
setup: .venv/.installed
	-$(BIN)/mnemogate fetch

setup-dev: .venv/.installed-dev
	-$(BIN)/mnemogate fetch

# Python compiles what it imports, which is a small part of these packages.
.venv/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("mnemogate needs Python 3.11 or newer; name one with PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --prefer-binary --no-compile --editable .
	touch $@

# The tools, and torch with the rest of what training needs.
.venv/.installed-dev: .venv/.installed constraints.txt
	$(BIN)/pip install --prefer-binary --no-compile --constraint constraints.txt --editable '.[dev,train]'
	touch $@

$(LOWEST)/.installed: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	sed -nE 's/^ +"([A-Za-z0-9_.-]+)(\[.*\])?>=([0-9.]+).*/\1==\3/p' pyproject.toml > $(LOWEST)/constraints.txt
	$(LOWEST)/bin/pip install --constraint $(LOWEST)/constraints.txt --editable '.[dev,train]'
	touch $@
