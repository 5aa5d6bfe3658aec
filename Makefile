PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

.PHONY: demo test lint install gpu-check release

demo: $(READY)
	$(BIN)/tina demo

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(READY)

gpu-check: $(READY)
	$(BIN)/python benchmarks/gpu_check.py

# Without TINA_DATA_DIR, so that the whole corpora are used and not local subsets.
release: $(READY)
	env -u TINA_DATA_DIR $(BIN)/python training/release.py $(NAMESPACE) $(if $(filter-out 0,$(PUBLIC)),--public) \
		$(if $(UNLICENSED),--unlicensed $(UNLICENSED)) $(if $(filter-out 0,$(RETRAIN)),--retrain)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	$(MAKE) parser-en_core_web_sm
	$(MAKE) parser-pt_core_news_md
	touch $@

# With --no-deps, conda-forge's package unpacks to a folder that Python can import as it is.
parser-%:
	if command -v micromamba >/dev/null; then \
		rm -rf $(VENV)/parser && \
		micromamba create --quiet --yes --no-deps --channel conda-forge \
			--prefix "$(abspath $(VENV))/parser" spacy-model-$*=3.8.0 && \
		cp -R $(VENV)/parser/$** "$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')"; \
	else \
		$(BIN)/python -m spacy download $*; \
	fi
