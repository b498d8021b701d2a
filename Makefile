PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
WITH_TORCH := .venv/with-torch
TORCH := torch==2.13.0
PACKAGES := --quiet --constraint constraints.txt --editable '.[dev]'
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist loadgroup

.PHONY: demo test test-slow lint benchmark release catalogues constraints

demo: $(INSTALLED)
	@$(BIN)/convgrader release >/dev/null
	@$(BIN)/convgrader demo

# The tests start hundreds of processes, and the sandbox's may not cache their own bytecode.
test: $(INSTALLED)
	$(BIN)/python -m compileall -q autograder/convgrader
	$(PYTEST) -m "not slow"

test-slow: $(INSTALLED) $(WITH_TORCH)
	$(BIN)/python -m compileall -q autograder/convgrader
	$(PYTEST) -m slow

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p convgrader -p assignments -p solutions -p benchmarks
	$(BIN)/mypy autograder/ship_course.py .ci/install_tools.py
	$(BIN)/lint-imports

benchmark: $(INSTALLED) $(WITH_TORCH)
	$(BIN)/python -m benchmarks
	$(BIN)/python -m benchmarks 06-layer-objects --training --students 11
	$(BIN)/python -m benchmarks 01-sliding-window --scale --endless
	$(BIN)/python -m benchmarks.tensors
	$(BIN)/python -m benchmarks.waits

release: $(INSTALLED)
	$(BIN)/convgrader release

catalogues: $(INSTALLED)
	$(BIN)/python -c 'from convgrader.course.po_files import update_our_files; update_our_files()'
	for code in pt-BR zh-CN; do $(BIN)/convgrader translate $$code; done

constraints: $(INSTALLED)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --extra dev \
		--no-header --no-annotate --output-file constraints.txt pyproject.toml

# uv is several times faster, but only pip knows of a mirror that is set in pip.conf.
$(INSTALLED): pyproject.toml constraints.txt autograder/convgrader/__init__.py
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --python $(BIN)/python --compile-bytecode $(PACKAGES) \
		|| $(BIN)/pip install $(PACKAGES)
	touch $@

# The CPU build, since the usual one takes gigabytes. pip finds it only in a mirror; uv knows where.
$(WITH_TORCH): $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt '$(TORCH)+cpu' \
		|| $(BIN)/uv pip install --quiet --python $(BIN)/python --torch-backend cpu '$(TORCH)'
	touch $@
