# What is checked beyond `make check`. The Makefile includes this file.
.PHONY: lint lint-c lint-scripts

files = $(shell find include lib src tests examples docs .ci -name '$1' 2>/dev/null | sort)
# FILES="lib/data/*.c" lints only those files.
FILES ?= $(call files,*.[ch])
VENV := $(BUILD)/venv

$(BUILD)/lint/examples/igraph/%: OWN_CFLAGS += $(patsubst -I%,-isystem %,$(shell pkg-config --cflags igraph))
$(BUILD)/lint/%.c: %.c .clang-tidy $(call files,*.h)
	@clang-tidy --quiet $< -- $(OWN_CFLAGS) $(LIB_CFLAGS) $(TEST_CFLAGS) 2>/dev/null
	@mkdir -p $(@D) && touch $@

$(VENV)/ready: tests/requirements.txt
	python3 -m venv $(VENV) && $(VENV)/bin/pip install -q --disable-pip-version-check -r $< && touch $@

lint: lint-c lint-scripts

lint-c: $(addprefix $(BUILD)/lint/,$(filter %.c,$(wildcard $(FILES))))
	@clang-format --dry-run -Werror $(FILES)
	@awk -f tests/layers.awk $(filter lib/% src/%,$(call files,*.[ch]))

lint-scripts: $(VENV)/ready
	shellcheck .ci/run $(call files,*.sh)
	$(VENV)/bin/ruff check -q --no-cache $(call files,*.py)
	$(VENV)/bin/ruff format -q --no-cache --diff $(call files,*.py)
	$(VENV)/bin/mypy --strict --cache-dir $(BUILD)/mypy $(filter-out tests/%,$(call files,*.py))
