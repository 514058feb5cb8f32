# What is checked beyond `make check`. The Makefile includes this file.
.PHONY: verify-deps lint lint-c lint-scripts api abi-check abi-record sanitize thread-check \
    blas-check coverage embed-check dist-check fuzz fuzzers

VERIFY_PACKAGES := abigail-tools clang clang-format clang-tidy cmake gcovr git libclang-rt-dev \
    libigraph-dev libopenblas0-pthread libopenblas0-openmp libopenblas0-serial python3-venv shellcheck

verify-deps:
	$(call apt_install,$(VERIFY_PACKAGES))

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
	python3 docs/make_api.py | diff docs/api.md - || { echo 'Run `make api`.'; exit 1; }

api:
	python3 docs/make_api.py >docs/api.md

abi-check: $(SHARED) $(STATIC)
	tests/abi/symbols.sh $(SHARED)
	tests/abi/abi.sh check
	tests/abi/mutations.sh

abi-record:
	tests/abi/abi.sh record

# Builds with other flags have folders of their own.
SANITIZE := CC=clang CFLAGS='-O2 -g -Werror -fsanitize=address,undefined -fno-sanitize-recover=all $$(FUZZING)'

sanitize:
	CK_TIMEOUT_MULTIPLIER=20 $(MAKE) BUILD=$(BUILD)/sanitize $(SANITIZE) check

# OpenBLAS is not instrumented, so its own threads would raise false alarms.
thread-check:
	OPENBLAS_NUM_THREADS=1 CK_TIMEOUT_MULTIPLIER=20 $(MAKE) BUILD=$(BUILD)/thread CC=clang \
	    CFLAGS='-O2 -g -fsanitize=thread' check ONLY='test_guest test_parallel test_hypergraph test_auto_real test_refine test_scale'

# The loader's path picks each of Debian's variants, and the system's choice stays as it is.
blas-check: $(BUILD)/tests/host/test_guest
	set -e; for variant in pthread openmp serial; do \
	    folder=/usr/lib/$$($(CC) -print-multiarch)/openblas-$$variant; \
	    LD_LIBRARY_PATH=$$folder ldd $< | grep $$folder/libopenblas; \
	    LD_LIBRARY_PATH=$$folder $<; \
	done

coverage:
	rm -f $(foreach depth,* */* */*/*,$(BUILD)/coverage/obj/$(depth)/*.gcda)
	CK_TIMEOUT_MULTIPLIER=20 $(MAKE) BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O1 --coverage' check
	gcovr --filter lib/ --gcov-ignore-parse-errors --fail-under-line 95 $(BUILD)/coverage/obj/lib

embed-check: all $(VENV)/ready
	$(MAKE) install PREFIX=$(abspath $(BUILD))/installed
	tests/embed.sh $(abspath $(BUILD))/installed $(abspath $(VENV))/bin/python
	$(MAKE) uninstall PREFIX=$(abspath $(BUILD))/installed
	! find $(BUILD)/installed ! -type d | grep .

# The tarball must stand alone, and the library must also link without its files.
UNPACKED := $(BUILD)/unpacked
dist-check: dist $(VENV)/ready
	rm -rf $(UNPACKED) && mkdir $(UNPACKED)
	tar -xzf $(BUILD)/libhsbm-$(VERSION).tar.gz -C $(UNPACKED) --strip-components 1
	$(MAKE) -C $(UNPACKED) BUILD=build check
	$(MAKE) -C $(UNPACKED) BUILD=build VENV=$(abspath $(VENV)) -o $(abspath $(VENV))/ready embed-check
	rm $(UNPACKED)/build/lib/*
	$(MAKE) -C $(UNPACKED) BUILD=build WITH_IO=0 LDFLAGS=-Wl,-z,defs

# FUZZERS=hif FUZZ_SECONDS=60 runs one of them for a minute. Findings land in $(BUILD)/fuzz.
FUZZERS ?= $(notdir $(wildcard tests/fuzz/seeds/*))
FUZZ_SECONDS ?= 600

fuzz:
	$(MAKE) BUILD=$(BUILD)/fuzz $(SANITIZE) FUZZING=-fsanitize=fuzzer-no-link fuzzers

fuzzers: $(FUZZERS:%=$(BUILD)/%.fuzzed)

$(BUILD)/%.fuzzed: $(BUILD)/fuzz_$$(if $$(filter cluster,$$*),cluster,reader) FORCE
	@mkdir -p $(BUILD)/corpus/$*
	READER=$* OPENBLAS_NUM_THREADS=1 $< $(BUILD)/corpus/$* tests/fuzz/seeds/$* -seed=1 \
	    -max_len=2048 -timeout=20 -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(BUILD)/$*- \
	    >$@ 2>&1 || { tail -n 60 $@; exit 1; }
	@echo "$*: $$(tail -n 1 $@)"

$(BUILD)/fuzz_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(BUILD)/obj/tests/support/invariants.o $(STATIC)
	$(LINK) -fsanitize=fuzzer $^ $(BLAS_LIBS) $(OTHER_LIBS) -o $@
