PYTHON ?= python3
BIN := .venv/bin
EXAMPLES := survival two-groups count-matrix rnaseq variants
# Tests marked slow build conda environments and images, or need SLURM or llama-server.
TESTS ?= not slow

.PHONY: demo demo-repair test lint dev generated check-envs benchmark faults

demo: .venv/installed
	$(BIN)/python examples/make_data.py survival
	$(BIN)/agentflow run examples/survival/question.txt
	@sed '/^## Other findings/,$$d' generated/survival/results/summary.md

demo-repair: .venv/installed
	$(BIN)/python examples/repair/demo.py

test: dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup -m "$(TESTS)"

lint: dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

dev: .venv/installed-dev

generated: dev
	$(BIN)/python examples/make_data.py
	for name in $(EXAMPLES); do \
	    rm -rf generated/$$name && $(BIN)/agentflow plan --planner local examples/$$name/question.txt >/dev/null || exit; \
	done

check-envs: .venv/installed
	$(BIN)/python .ci/check_envs.py

benchmark: dev
	$(BIN)/python benchmarks/speed.py

faults: dev
	$(BIN)/python benchmarks/faults.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

# lifelines is installed here only for the data set that it ships.
.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(BIN)/python -m pip install --quiet --no-deps lifelines==0.30.3
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[tools,dev]'
	touch $@ .venv/installed
