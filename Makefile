PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
BENCHMARKS := $(filter-out %/harness.py %/render.py,$(wildcard benchmarks/*.py))

.PHONY: demo test lint lowest benchmark
# Two installs into one environment must not overlap.
.NOTPARALLEL:

demo: .venv/base-installed
	$(BIN)/evenhand demo

# Each worker has a core to itself, so threads within one would only wait for each other.
# Many tests start a new process, which would compile the source each time without saved bytecode.
test: .venv/dev-installed
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= \
		$(BIN)/python -m pytest -n 2 --dist worksteal

lint: .venv/dev-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lowest:
	PYTHON=$(PYTHON) .ci/check-lowest

benchmark: .venv/dev-installed
	set -e; for script in $(BENCHMARKS); do $(BIN)/python $$script; done
	$(BIN)/python benchmarks/render.py

# pip arrives last, so an environment that was only half made is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Evenhand needs Python 3.11 or newer. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/base-installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Evenhand into .venv"
	@$(INSTALL) --editable .
	@touch $@

.venv/dev-installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Evenhand and its development tools into .venv"
	@$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/base-installed
