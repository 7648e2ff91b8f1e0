# Every target does its own set-up. Needs Python 3.11 (make PYTHON=python3.11 ...) and the package index.
PYTHON ?= python3
PORT ?= 8080

UV := .venv-uv/bin/uv
INSTALL := $(UV) pip install --quiet --compile-bytecode --python
PRODUCT := .venv/.installed
GALAXY := .venv-galaxy/.installed
FIXTURES := test-data/fitted/.made

.PHONY: help demo serve test quick lint lint-galaxy test-python test-galaxy fixtures planemo-root workflows reference ready-models gene-names
.NOTPARALLEL:

help: ## list these targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 16

demo: $(PRODUCT) $(GALAXY) ## classify the simulated example in a local Galaxy and print the report's path
	@.venv-galaxy/bin/python -m dev.demo

serve: $(PRODUCT) $(GALAXY) ## a local Galaxy with the tools, workflows and example data (PORT=8080)
	@.venv-galaxy/bin/python -m dev.serve --port $(PORT)

test: lint lint-galaxy test-python test-galaxy ## everything, with real Galaxy and a browser

quick: lint ## lint, types and the tests that train no network
	.venv/bin/pytest -q -n 2 -m "not slow"

lint: $(PRODUCT)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

lint-galaxy: $(GALAXY) $(FIXTURES)
	.venv-galaxy/bin/planemo lint --report_level warn --fail_level warn tools
	for workflow in workflows/*/; do \
		.venv-galaxy/bin/planemo workflow_lint --iwc --report_level warn --fail_level warn $$workflow || exit; \
	done

test-python: $(PRODUCT)
	.venv/bin/pytest -q -n 2

test-galaxy: $(GALAXY) $(FIXTURES) ## tool, workflow and browser tests; choose with ARGS='-k browser'
	PYTHONPATH=scripts .venv-galaxy/bin/python -m pytest -q --disable-plugin-autoload -o filterwarnings= dev/tests $(ARGS)

fixtures: $(FIXTURES) ## the cohort and models that tool and workflow tests start from

planemo-root: $(GALAXY) $(FIXTURES) ## .galaxy/root, for planemo's --galaxy_root
	.venv-galaxy/bin/python -m dev.planemo_root

workflows: $(GALAXY) ## write workflows/*/*.ga from dev/workflows and the wrappers
	.venv-galaxy/bin/python -m dev.workflows

reference: $(PRODUCT) ## fit the built-in glioma reference on public data (DATA=folder; see docs/accuracy.md)
	.venv/bin/python -m dev.reference $(DATA)

ready-models: $(PRODUCT) ## train and score the two ready models, and write their cards (DATA=folder; GENES as below)
	.venv/bin/python -m dev.ready_models $(DATA)
	$(if $(GENES),$(MAKE) gene-names)

gene-names: $(PRODUCT) ## list the ids and aliases of their genes (DATA=folder GENES=org.Hs.eg.sqlite)
	.venv/bin/python -m dev.gene_names $(DATA) $(GENES)

$(FIXTURES): $(PRODUCT) dev/fixtures.py $(wildcard test-data/*.tsv) $(shell find scripts -name '*.py')
	.venv/bin/python -m dev.fixtures
	@touch $@

$(UV):
	$(PYTHON) -m venv .venv-uv
	.venv-uv/bin/pip install --quiet --disable-pip-version-check uv==0.14.0

.venv/bin/python .venv-galaxy/bin/python:
	$(PYTHON) -m venv $(@:/bin/python=)

$(PRODUCT): requirements.txt requirements-dev.txt | $(UV) .venv/bin/python
	$(INSTALL) .venv -r requirements-dev.txt --editable .
	@touch $@

# Galaxy's pins clash with the product's, so it has an environment of its own.
$(GALAXY): dev/requirements-galaxy.txt dev/overrides-galaxy.txt | $(UV) .venv-galaxy/bin/python
	$(INSTALL) .venv-galaxy -r dev/requirements-galaxy.txt --override dev/overrides-galaxy.txt
	@touch $@

-include dev/deploy.mk
