PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable
USABLE := $(VENV)/.usable
READY := $(VENV)/.ready

.PHONY: demo test lint install gpu-check release

demo: $(USABLE)
	$(BIN)/tina demo

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(READY)

gpu-check: $(USABLE)
	$(BIN)/python benchmarks/gpu_check.py

# Without TINA_DATA_DIR, so that the whole corpora are used and not local subsets.
release: $(READY)
	env -u TINA_DATA_DIR $(BIN)/python training/release.py $(NAMESPACE) $(if $(filter-out 0,$(PUBLIC)),--public) \
		$(if $(UNLICENSED),--unlicensed $(UNLICENSED)) $(if $(filter-out 0,$(RETRAIN)),--retrain)

$(USABLE): pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) .
	$(MAKE) parser-en_core_web_sm
	touch $@

# Apart from the demo's needs, since Stanza's orjson is built from source on Python 3.15.
$(READY): $(USABLE)
	$(INSTALL) ".[dev]"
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
