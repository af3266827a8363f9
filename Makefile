# Each target makes the environment that it needs, in .venv.

PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
SOURCES := core/arena $(wildcard plugins/*/arena_*) plugins/cartridges/sources

.PHONY: run test install toolchain test-tools cartridges

run: install
	$(BIN)/arena run --agent dqn --env atari:Pong --set env.sticky=0 --minutes 5

# ALL=1 adds the slow tests.
test: install $(if $(filter 1,$(ALL)),toolchain test-tools .venv/box2d)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy $(SOURCES)
	$(BIN)/lint-imports
	$(BIN)/pytest $(if $(filter 1,$(ALL)),,-m "not slow")

install: .venv/installed

cartridges: install toolchain
	$(BIN)/python plugins/cartridges/sources/build.py

toolchain:
	@command -v cl65 >/dev/null || { echo "Building Dojo needs cc65: apt install cc65"; exit 1; }
	@command -v m68k-linux-gnu-gcc >/dev/null || { echo "Building Dash needs: apt install gcc-m68k-linux-gnu"; exit 1; }

test-tools:
	@for tool in chromium g++ ip strace swig xdotool Xvfb; do command -v $$tool >/dev/null || { \
	    echo "The slow tests need: apt install chromium g++ iproute2 strace swig xdotool xvfb"; exit 1; }; done

.venv/installed: pyproject.toml hatch_build.py constraints.txt core/pyproject.toml $(wildcard plugins/*/pyproject.toml)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev,doom,ray]"
	touch $@

# Apart, as it is built from source.
.venv/box2d: .venv/installed | test-tools
	$(BIN)/pip install --quiet "gymnasium[box2d]"
	touch $@
