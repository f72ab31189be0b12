# Each target sets up what it needs in $(VENV). To use an environment as it is:
#   make test VENV=/path/to/it INSTALL=true
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
INSTALL ?= "$(BIN)/python" -m pip install --quiet --disable-pip-version-check
# One process per core is faster than threads on so many small problems.
SERIAL := OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1
# The notebooks to rerun: a file or a folder.
NB ?= nbs

export PATH := $(BIN):$(PATH)
export PYTHONPATH := $(CURDIR)

.PHONY: run test lab export refresh docs browse bench

# Compare the paper's methods on its data. Options go in ARGS.
run: $(VENV)/.run
	"$(BIN)/python" -m mlm_nbdev $(ARGS)

# Lint, types, every notebook, and pytest, which checks that the exports are current.
test: $(VENV)/.dev
	"$(BIN)/ruff" format --check
	"$(BIN)/ruff" check
	"$(BIN)/mypy"
	$(SERIAL) "$(BIN)/nbdev-test"
	$(SERIAL) "$(BIN)/pytest" -q -n auto --dist worksteal

# Open the book in JupyterLab.
lab: $(VENV)/.dev
	"$(BIN)/jupyter" lab nbs/index.ipynb $(ARGS)

# Format the notebooks, and write mlm_nbdev/ and README.md from them.
export: $(VENV)/.dev
	"$(BIN)/ruff" format
	"$(BIN)/python" -m tools.export

# Export, then rerun the notebooks and store their outputs.
refresh: export
	$(SERIAL) "$(BIN)/nbdev-test" $(NB) --save
	"$(BIN)/nbdev-clean" --fname $(NB)
	"$(BIN)/python" -m tools.export

# Render the site into _docs/ from the stored outputs.
docs: $(VENV)/.dev
	@command -v quarto >/dev/null || { echo "make docs needs Quarto: https://quarto.org/docs/get-started/" >&2; exit 1; }
	rm -rf _proc
	"$(BIN)/nbdev-docs"

# Read _docs/ and JupyterLab in Chromium, leaving pictures in build/screenshots/.
browse: $(VENV)/.dev build/node_modules/katex
	$(SERIAL) "$(BIN)/pytest" -q tests/browser $(ARGS)

# Write benchmarks/results/. These two variables, where set, slow OpenBLAS for everyone.
bench: $(VENV)/.bench
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE "$(BIN)/python" -m benchmarks $(ARGS)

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

# The browser checks run offline, with this copy of the version that the site loads.
build/node_modules/katex:
	npm install --silent --no-save --prefix build katex@$(shell sed -n 's|.*/katex@\([0-9.]*\)/.*|\1|p' _quarto.yml)
