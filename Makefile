PYTHON ?= python3
BIN := .venv/bin
MODELS := en_core_web_sm de_core_news_sm

.PHONY: models demo test test-slow lint bench

demo: .venv/product
	@$(BIN)/python demo/run.py

test: .venv/tools
	$(BIN)/pytest --numprocesses 3 -m 'not slow'

test-slow: .venv/tools
	$(BIN)/pytest --numprocesses 2 -m slow

# What some tests need and pip does not have: spaCy's models, and axe-core.
models: .venv/models .venv/axe

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/tools
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[bench]'
	$(BIN)/python -m benchmarks $(ARGS)

.venv/product: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e .
	@touch $@

.venv/tools: .venv/product
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	@touch $@

.venv/axe: .venv/tools
	npm install --silent --no-audit --no-fund --ignore-scripts --no-package-lock --prefix $@ axe-core@4.14.1
	@touch $@

# spaCy's own command fetches them where conda-forge's are not at hand.
.venv/models: .venv/tools
ifneq ($(shell command -v micromamba),)
	micromamba create --quiet --yes --no-deps -c conda-forge -p "$(CURDIR)/.venv/spacy" $(MODELS:%=spacy-model-%)
	echo "$(CURDIR)/.venv/spacy" > "$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')/spacy-models.pth"
else
	for model in $(MODELS); do $(BIN)/python -m spacy download $$model || exit; done
endif
	@touch $@
