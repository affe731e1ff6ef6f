# Needs Python 3.11 or later. Everything is installed into .venv.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: install demo test lint docs benchmark clean

install: $(VENV)/.installed

demo: install
	"$(BIN)/acres" demo

test: $(VENV)/.installed-test
	"$(BIN)/python" -m pytest -ra

# mypy follows the mapping of folders to packages only in an unpacked wheel.
lint: $(VENV)/.installed-lint
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	rm -rf build dist
	"$(BIN)/python" -m build --outdir dist . >/dev/null
	"$(BIN)/python" -m zipfile --extract dist/*.whl build/unpacked
	cp -R training benchmarks build/unpacked
	mypy="$$(cd "$(BIN)" && pwd)/mypy" && cd build/unpacked && \
		"$$mypy" --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache \
		-p acres_db -p training -p benchmarks

docs: install
	"$(BIN)/python" docs/generate.py

benchmark: $(VENV)/.installed-benchmark
	"$(BIN)/python" -m benchmarks

clean:
	rm -rf "$(VENV)" build dist

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(None if sys.version_info >= (3, 11) else "acres-db needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv "$(VENV)"

$(VENV)/.installed: pyproject.toml $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --editable .
	touch "$@"

$(VENV)/.installed-%: pyproject.toml $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --editable ".[$*]"
	touch "$@"
