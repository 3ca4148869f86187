PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
LOCKED := --quiet --disable-pip-version-check --constraint requirements.lock

# Install $(2) into the new environment $(1). TORCH_INDEX: see docs/deployment.md.
define install
	@$(PYTHON) -m venv $(1)
	@$(1)/bin/pip install --quiet --disable-pip-version-check \
		$(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) $$(grep '^torch==' requirements.lock)
	@$(1)/bin/pip install $(LOCKED) $(2)
endef

.PHONY: run test test-services test-wheel lint lock browser

run: $(INSTALLED)
	@exec $(BIN)/toxmark serve $(ARGS)

test: $(INSTALLED) browser
	$(BIN)/pytest $(ARGS)

# The model library touches neither service.
test-services: $(INSTALLED) browser
	$(BIN)/python -m benchmarks.services $(BIN)/pytest --ignore tests/spans_model $(ARGS)

test-wheel: OUTSIDE := $(or $(TMPDIR),/tmp)/toxmark-wheel-$(shell echo $$$$)
test-wheel: $(INSTALLED) browser
	$(BIN)/pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir $(OUTSIDE) .
	$(call install,$(OUTSIDE)/venv,$(OUTSIDE)/*.whl)
	touch $(OUTSIDE)/installed
	TEST_TOXMARK=$(OUTSIDE)/venv/bin/toxmark TOXMARK_CACHE_DIR= \
		$(BIN)/pytest -n 0 tests/browser/test_whole_loop.py
	! find $(OUTSIDE)/venv -type f -newer $(OUTSIDE)/installed | grep .
	rm -r $(OUTSIDE)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Without "+cpu", the same line serves torch's CPU and CUDA builds.
lock: $(INSTALLED)
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock

$(INSTALLED): pyproject.toml requirements.lock
	@echo "Installing Toxmark into .venv. This takes a few minutes, once."
	$(call install,.venv,--editable '.[dev]')
	@touch $@

# The browser tests use the system's Chromium, or else Playwright's own.
browser: $(INSTALLED)
	@if command -v chromium >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium; \
	else $(BIN)/playwright install chromium; fi
