PYTHON ?= python3
BIN := .venv/bin
MOBILE := projects_pbformer/model_zoo/mobile
WEIGHTS ?= $(MOBILE)
DATA := $(or $(DETECTRON2_DATASETS),datasets)
LABELS := $(DATA)/total_text/txt_format
WORD_SETS := icdar2015 docbank born_digital au_mstr
IN_PARALLEL := --numprocesses auto --maxprocesses 4 --dist worksteal
WITHOUT_TORCH := tests/cli/test_read.py tests/test_exact_text.py tests/test_pdf.py tests/test_scripts.py \
	$(addprefix tests/,characters geometry jobs layout ocrmypdf scoring synth)

.PHONY: setup demo test test-lowest test-newest lint figures

setup: .venv/.package

demo: setup
	$(BIN)/pbformer detect docs/images/sample.jpg --draw --out output/demo > /dev/null

test: setup
	MKL_NUM_THREADS=1 $(BIN)/python -m pytest $(IN_PARALLEL)

# The tests in a second environment, with each dependency at the lowest version that is declared.
test-lowest: .venv-lowest/.package
	MKL_NUM_THREADS=1 .venv-lowest/bin/python -m pytest $(IN_PARALLEL)

# What plain pip gives a user. Detectron2 holds .venv/ to an older Python and NumPy.
test-newest:
	$(PYTHON) -m venv --clear .venv-newest
	.venv-newest/bin/pip install --quiet --editable '.[pdf,heic,dev]' scipy
	.venv-newest/bin/python -m pytest $(IN_PARALLEL) $(WITHOUT_TORCH)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Export the shipped model again, from WEIGHTS=RUN_FOLDER if given, and retake the docs' figures.
figures: setup
	$(BIN)/pbformer export $(WEIGHTS) --out $(MOBILE) --overwrite
	$(MAKE) demo && cp output/demo/drawn/sample.jpg docs/images/demo.jpg
	$(BIN)/python benchmarks/accuracy.py $(LABELS)/Test --kinds
	$(BIN)/python benchmarks/accuracy.py $(LABELS)/Val $(WORD_SETS:%=$(DATA)/%/val)
	$(BIN)/python benchmarks/errors.py $(LABELS)/Val
	$(BIN)/python benchmarks/robustness.py $(LABELS)/Val
	$(BIN)/python benchmarks/speed.py $(LABELS)/Test
	$(BIN)/python benchmarks/speed.py --paper
	$(BIN)/python benchmarks/scaling.py
	$(BIN)/python benchmarks/interfaces.py $(DATA)/icdar2015/val
	$(BIN)/python benchmarks/startup.py
	$(BIN)/python benchmarks/int8.py $(LABELS)/Val $(WORD_SETS:%=$(DATA)/%/val)
	$(BIN)/python benchmarks/deformable_attention.py
	$(BIN)/python benchmarks/reading.py $(DATA)
	$(BIN)/python benchmarks/drawn_pages.py output/drawn
	$(BIN)/python benchmarks/exact_rows.py output/drawn
	$(BIN)/python benchmarks/exact_rows.py output/drawn --turn 90
	$(BIN)/python benchmarks/scoring.py
	$(BIN)/python benchmarks/synth.py

.venv/.environment .venv-lowest/.environment: environment.yml
	$(PYTHON) -m venv $(@D)-bootstrap
	$(@D)-bootstrap/bin/pip install --quiet py-rattler pyyaml
	$(@D)-bootstrap/bin/python tools/create_environment.py $< $(@D)
	rm -r $(@D)-bootstrap
	touch $@

.venv/.package: .venv/.environment pyproject.toml
	$(BIN)/python -m pip install --quiet --editable '.[train,pdf,heic,dev]'
	touch $@

.venv-lowest/.package: .venv-lowest/.environment pyproject.toml
	$(@D)/bin/python -m pip install --quiet packaging
	$(@D)/bin/python tools/lowest_versions.py pyproject.toml > $(@D)/lowest.txt
	$(@D)/bin/python -m pip install --quiet --constraint $(@D)/lowest.txt --editable '.[train,pdf,heic,dev]'
	touch $@
