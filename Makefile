PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
DATA ?= ../shared/data

.PHONY: demo run test bench lint lock messages

demo: $(INSTALLED)
	@$(BIN)/quakeapp demo $(ARGS)

run: $(INSTALLED)
	@$(BIN)/quakeapp up $(ARGS)

test: export OMP_NUM_THREADS := 1
test: $(INSTALLED) .venv/.browser
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(filter-out --offline,$(ARGS))

bench: export OMP_NUM_THREADS := 1
bench: $(INSTALLED)
	$(BIN)/python -m benchmarks.surge $(DATA) --rate 2600 --seconds 300 --consoles 1 --quake-every 30 --beside-global
	$(BIN)/python -m benchmarks.surge $(DATA) --rate 500 --seconds 200 --consoles 50
	$(BIN)/python -m benchmarks.surge $(DATA) --rate 7500 --seconds 45 --consoles 5
	$(BIN)/python -m benchmarks.importing $(DATA)
	$(BIN)/python -m benchmarks.scale $(DATA) --posts 500000
	$(BIN)/python -m benchmarks.scale $(DATA)

# A home of its own, so that the checks never touch real data.
lint: export QUAKEAPP_HOME := $(CURDIR)/.venv/home
lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	env -u DATABASE_URL -u REDIS_URL $(BIN)/quakeapp makemigrations --check --dry-run

# Needs GNU gettext. The compiled catalogues are committed, so that an install does not.
messages: export QUAKEAPP_HOME := $(CURDIR)/.venv/home
messages: $(INSTALLED)
	$(BIN)/quakeapp makemessages -l es -l it --no-location --no-obsolete --no-wrap -i tests -i benchmarks -i modeling
	$(BIN)/quakeapp compilemessages -i .venv

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev \
		--custom-compile-command "make lock" pyproject.toml --output-file requirements.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "quakeapp needs Python 3.11 or later: set PYTHON.")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

$(INSTALLED): $(BIN)/uv requirements.txt pyproject.toml
	@echo "Installing the Python packages..." >&2
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --requirement requirements.txt --editable .
	@touch $@

.venv/.browser: | $(INSTALLED)
	$(BIN)/python tests/browser.py
	@touch $@
