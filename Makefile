PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab test lint bench notebooks

lab: .venv/installed
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/jupyter lab notebooks/01-hoisting.ipynb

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
	test -d .venv || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
