# Each target makes the environment that it needs, in .venv.

PYTHON ?= python3
BIN := .venv/bin
SOURCES := core/arena $(wildcard plugins/*/arena_*)

.PHONY: run test install

run: install
	$(BIN)/arena run --agent dqn --env atari:Pong --set env.sticky=0 --minutes 5

# ALL=1 adds the slow tests.
test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy $(SOURCES)
	$(BIN)/lint-imports
	$(BIN)/pytest $(if $(filter 1,$(ALL)),,-m "not slow")

install: .venv/installed

.venv/installed: pyproject.toml hatch_build.py constraints.txt core/pyproject.toml $(wildcard plugins/*/pyproject.toml)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
