PYTHON ?= python3
PORT ?= 2024
BIN := .venv/bin

.PHONY: dev test lint eval bench install

dev: install
	@echo "Chat:    http://127.0.0.1:$(PORT)/chat"
	@echo "Console: http://127.0.0.1:$(PORT)/console"
	$(BIN)/langgraph dev --port $(PORT) --n-jobs-per-worker 10 $(ARGS)

test: install
	$(BIN)/pytest $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

eval: install
	$(BIN)/python -m evals run $(ARGS)

bench: install
	$(BIN)/python -m evals bench $(ARGS)

install: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	test -x $(BIN)/uv || { $(BIN)/python -m ensurepip >/dev/null && $(BIN)/python -m pip install --quiet uv; }
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable . --group dev
	touch $@
