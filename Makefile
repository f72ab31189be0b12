# Each target sets up what it needs in $(VENV), and runs the task of that name in
# tools/__main__.py. To use an environment as it is:
#   make test VENV=/path/to/it INSTALL=true
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
INSTALL ?= "$(BIN)/python" -m pip install --quiet --disable-pip-version-check
# The notebooks to rerun: a file or a folder.
NB ?= nbs

.PHONY: run test slow lowest tutorials lab export refresh docs browse bench

# Compare the paper's methods on its data. Options go in ARGS.
run: $(VENV)/.run
	"$(BIN)/python" -m mlm_nbdev $(ARGS)

test slow export docs: $(VENV)/.dev
	"$(BIN)/python" -m tools $@

lowest tutorials lab browse: $(VENV)/.dev
	"$(BIN)/python" -m tools $@ $(ARGS)

refresh: $(VENV)/.dev
	"$(BIN)/python" -m tools $@ $(NB)

bench: $(VENV)/.bench
	"$(BIN)/python" -m tools $@ $(ARGS)

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv "$(VENV)"

$(VENV)/.run: pyproject.toml | $(VENV)/pyvenv.cfg
	$(INSTALL) -e .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(VENV)/pyvenv.cfg
	$(INSTALL) -e ".[dev]"
	@touch $@

$(VENV)/.bench: pyproject.toml $(wildcard benchmarks/requirements*.txt) | $(VENV)/pyvenv.cfg
	$(INSTALL) -e ".[dask]" -r benchmarks/requirements.txt
	$(INSTALL) --no-deps -r benchmarks/requirements-no-deps.txt
	@touch $@
