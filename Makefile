PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint models

demo: $(VENV)/installed
	$(BIN)/tlink annotate examples/story.txt --date 2013-03-22
	$(BIN)/tlink annotate examples/story.txt --date 2013-03-22 -o story.html
	@echo "Open story.html to see the timeline, with the reasons for each date."

test: $(VENV)/installed-dev
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# make models DATA=DIR [EXCERPTS=FILE] [MODELS=NAMES] [KEEP_NETWORKS=1] rebuilds the shipped models.
MODELS ?= tagger times dating order roles document dense accurate accurate-tempeval2
models: $(VENV)/installed-dev
	$(BIN)/pip install --quiet --editable '.[neural]'
	$(BIN)/python benchmarks/build_models.py $(MODELS) --data $(DATA) \
		$(if $(EXCERPTS),--excerpts $(EXCERPTS)) $(if $(KEEP_NETWORKS),--keep-networks)

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
