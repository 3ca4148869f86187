PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
TORCH := torch==2.13.0

.PHONY: run test lint browser

run: $(INSTALLED)
	@exec $(BIN)/toxmark serve $(ARGS)

test: $(INSTALLED) browser
	$(BIN)/pytest $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# TORCH_INDEX names another source of torch builds: see docs/deployment.md.
$(INSTALLED): pyproject.toml
	@echo "Installing Toxmark into .venv. This takes a few minutes, once."
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet $(if $(TORCH_INDEX),--index-url $(TORCH_INDEX)) $(TORCH)
	@$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@

# The browser tests use the system's Chromium, or else Playwright's own.
browser: $(INSTALLED)
	@if command -v chromium >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium; \
	else $(BIN)/playwright install chromium; fi
