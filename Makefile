PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready
# Installed before the rest, which would pull the newest release and several GB of CUDA with it.
TORCH ?= torch==2.13.0

.PHONY: demo test lint bench test-sdk

demo: $(READY)
	$(BIN)/pytest -m stt --stt-provider=whisper-tiny --stt-provider=pocketsphinx --ignore=tests

test: lint
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(READY)
	$(BIN)/python -m benchmarks

test-sdk: $(READY)
	$(BIN)/python -m pip install --quiet --group sdk
	$(BIN)/pytest -m sdk

$(READY): pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet $(TORCH)
	$(BIN)/python -m pip install --quiet --editable ".[local,dev]"
	touch $@
