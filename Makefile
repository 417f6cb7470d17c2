PYTHON ?= python3
BIN := .venv/bin
MOBILE := projects_pbformer/model_zoo/mobile
WEIGHTS ?= $(MOBILE)
DATA := $(or $(DETECTRON2_DATASETS),datasets)
LABELS := $(DATA)/total_text/txt_format

.PHONY: setup demo test lint figures

setup: .venv/.package

demo: setup
	$(BIN)/pbformer detect docs/images/sample.jpg --draw --out output/demo > /dev/null

test: setup
	$(BIN)/python -m pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Export the shipped model again, from WEIGHTS=RUN_FOLDER if given, and retake the docs' figures.
figures: setup
	$(BIN)/pbformer export $(WEIGHTS) --out $(MOBILE) --overwrite
	$(MAKE) demo && cp output/demo/drawn/sample.jpg docs/images/demo.jpg
	$(BIN)/python benchmarks/accuracy.py $(LABELS)/Test
	$(BIN)/python benchmarks/accuracy.py $(LABELS)/Test --model $(MOBILE)/model.pth
	$(BIN)/python benchmarks/errors.py $(LABELS)/Val
	$(BIN)/python benchmarks/robustness.py $(LABELS)/Val
	$(BIN)/python benchmarks/speed.py $(LABELS)/Test
	$(BIN)/python benchmarks/speed.py --paper
	$(BIN)/python benchmarks/startup.py
	$(BIN)/python benchmarks/int8.py $(LABELS)/Train $(LABELS)/Val
	$(BIN)/python benchmarks/deformable_attention.py
	$(BIN)/python benchmarks/reading.py $(LABELS)/Test
	$(BIN)/python benchmarks/scoring.py
	$(BIN)/python benchmarks/synth.py

.venv/.environment: environment.yml
	$(PYTHON) -m venv .venv-bootstrap
	.venv-bootstrap/bin/pip install --quiet py-rattler pyyaml
	.venv-bootstrap/bin/python tools/create_environment.py $< .venv
	rm -r .venv-bootstrap
	touch $@

.venv/.package: .venv/.environment pyproject.toml
	$(BIN)/python -m pip install --quiet --editable '.[train,read,dev]'
	touch $@
