# Every target sets up its own environment in .venv. PYTHON chooses the interpreter for it.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
C_FILES := $(shell find csrc $(wildcard checks) -name '*.[ch]' -o -name '*.inc')
BUILD_INPUTS := setup.py $(shell find csrc strategies -type f) $(shell find \
	$(addprefix src/pqiso/,_util _native/generate _compiler _models formulas planner params \
	_prepare.py mike sidh sqisign) -name '*.py')

.PHONY: check-constant-time check-memory check-portability
.PHONY: demo test test-slow lint format tables check-tables docs picture wheel build clean

.SILENT:

demo: build
	$(BIN)/pqiso exchange mike-fast-1 p434

test: build $(VENV)/.dev
	$(BIN)/pytest -q -n auto

test-slow: build $(VENV)/.dev
	$(BIN)/pytest -q -n auto -m slow

lint: build $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -m slow tests/manual/test_manual_types.py
	$(BIN)/clang-format --dry-run --Werror $(C_FILES)

format: $(VENV)/.dev
	$(BIN)/ruff format .
	$(BIN)/clang-format -i $(C_FILES)

check-constant-time check-memory check-portability: build $(VENV)/.dev
	PATH="$(abspath $(BIN)):$$PATH" checks/$(@:check-%=%)/run $(if $(FULL),--full)

docs: build $(VENV)/.dev
	$(BIN)/mkdocs build --strict
	echo "The manual is in build/site/index.html"

picture: build $(VENV)/.dev
	$(BIN)/python examples/draw_schedule.py docs/schedule.svg

wheel:
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q auditwheel build patchelf
	rm -rf build/plain-wheel
	$(BIN)/python -m build --outdir build/plain-wheel
	PATH="$(abspath $(BIN)):$$PATH" auditwheel repair --wheel-dir dist build/plain-wheel/*.whl

tables check-tables: build
	basename -s .json strategies/*.json | \
		xargs -n 1 -P "$$(getconf _NPROCESSORS_ONLN)" $(BIN)/pqiso tables $(if $(@:tables=),--check)

build: $(VENV)/.built

$(VENV)/.installed: pyproject.toml
	echo "Building pqiso in $(VENV), which takes about a minute"
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q 'setuptools>=77' cffi gmpy2
	$(BIN)/pip install -q --no-build-isolation -e .
	touch $@ $(VENV)/.built

$(VENV)/.built: $(BUILD_INPUTS) | $(VENV)/.installed
	test -z "$$(find $(BUILD_INPUTS) -newer $@)" || $(BIN)/python setup.py -q build_ext --inplace
	touch $@

$(VENV)/.dev: requirements-dev.txt | $(VENV)/.installed
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $@

clean:
	rm -rf $(VENV) build dist src/*.egg-info src/pqiso/_native/_core*.so
