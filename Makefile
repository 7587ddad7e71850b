PYTHON ?= python3
BIN := .venv/bin

# The tests start many processes. Each module is compiled once, when it is first imported.
unexport PYTHONDONTWRITEBYTECODE
# They also fill every core, so NumPy's own threads would only wait for each other.
export OPENBLAS_NUM_THREADS = 1

.PHONY: demo test test-pooled pytest lint docs reference install pins

demo: install
	$(BIN)/antahkarana demo

test: install
	@$(MAKE) --no-print-directory --jobs=2 lint pytest

pytest: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

# Through PgBouncer in transaction mode, as on managed Postgres.
test-pooled: install
	$(BIN)/pytest --pooled tests/runs tests/workers tests/guard
	$(BIN)/python -m tests.hosted $(BIN)/antahkarana demo

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/mkdocs build --strict --site-dir .venv/site

# Rewrite docs/reference from the source.
reference: install
	$(BIN)/python docs/generate.py

docs: reference
	$(BIN)/mkdocs serve

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Python 3.11 to 3.14 is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable '.[dev]'
	touch $@

# Record the versions in .venv as the ones that the tests run with.
pins:
	$(BIN)/pip freeze --exclude-editable > constraints.txt
