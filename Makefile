PYTHON ?= python3
BIN := .venv/bin
# More options for `jupyter lab`, such as --ip=0.0.0.0 to reach it from outside a container.
LAB_OPTIONS ?=

.PHONY: lab test lint bench notebooks

lab: .venv/installed
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter lab --allow-root $(LAB_OPTIONS) notebooks/01-slow-loop.ipynb

test: .venv/installed
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python -m benchmarks

# Runs the tutorials and saves their outputs.
notebooks: .venv/installed
	$(BIN)/jupyter nbconvert --execute --inplace --ExecutePreprocessor.record_timing=False \
		--ExecutePreprocessor.store_widget_state=False notebooks/*.ipynb

.venv/installed: pyproject.toml $(wildcard labextension/src/* labextension/package.json)
	@echo "Installing mlirnb into .venv. This builds the JupyterLab extension and fetches MLIR, LLVM and Jupyter,"
	@echo "which takes a few minutes the first time."
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable ".[dev]"
	touch $@
