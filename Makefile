PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test lint

setup: .venv/.package

demo: setup
	$(BIN)/pbformer detect docs/images/sample.jpg --draw --out output/demo

test: setup
	$(BIN)/python -m pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.environment: environment.yml
	$(PYTHON) -m venv .venv-bootstrap
	.venv-bootstrap/bin/pip install --quiet py-rattler pyyaml
	.venv-bootstrap/bin/python tools/create_environment.py $< .venv
	rm -r .venv-bootstrap
	touch $@

.venv/.package: .venv/.environment pyproject.toml
	$(BIN)/python -m pip install --quiet --editable '.[train,dev]'
	touch $@
