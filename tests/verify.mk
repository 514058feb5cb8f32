# What is checked beyond `make check`. The Makefile includes this file.
.PHONY: verify-deps lint lint-c lint-scripts api abi-check abi-record sanitized-kernels \
    sanitize thread-check blas-check coverage embed-check bare-check wheel-check sdist-check \
    unpacked dist-check platform-check fuzz fuzzers

VERIFY_PACKAGES := abigail-tools clang clang-format clang-tidy cmake gcovr git libclang-rt-dev \
    libigraph-dev libopenblas0-pthread libopenblas0-openmp libopenblas0-serial shellcheck

verify-deps:
	$(call apt_install,$(VERIFY_PACKAGES))

files = $(shell find include lib src python tests examples docs .ci -name '$1' 2>/dev/null | sort)
# FILES="lib/data/*.c" lints only those files.
FILES ?= $(call files,*.[ch])

$(BUILD)/lint/examples/igraph/%: OWN_CFLAGS += $(patsubst -I%,-isystem %,$(shell pkg-config --cflags igraph))
$(BUILD)/lint/python/%: OWN_CFLAGS += $(PYTHON_CFLAGS)
$(BUILD)/lint/%.c: %.c .clang-tidy $(call files,*.h)
	@clang-tidy --quiet $< -- $(OWN_CFLAGS) $(LIB_CFLAGS) $(TEST_CFLAGS) 2>/dev/null
	@mkdir -p $(@D) && touch $@

$(VENV)/for-checks: tests/requirements.txt $(VENV)/for-packing
	$(VENV)/bin/python $(PIP_INSTALL) -r $< && touch $@

lint: lint-c lint-scripts

lint-c: $(addprefix $(BUILD)/lint/,$(filter %.c,$(wildcard $(FILES))))
	@clang-format --dry-run -Werror $(FILES)
	@awk -f tests/layers.awk $(filter lib/% src/%,$(call files,*.[ch]))

lint-scripts: $(VENV)/for-checks
	shellcheck .ci/run $(call files,*.sh)
	$(VENV)/bin/ruff check -q --no-cache $(call files,*.py)
	$(VENV)/bin/ruff format -q --no-cache --diff $(call files,*.py)
	$(VENV)/bin/mypy --strict --cache-dir $(BUILD)/mypy \
	    $(filter-out tests/% python/tests/%,$(call files,*.py))
	python3 docs/make_api.py | diff docs/api.md - || { echo 'Run `make api`.'; exit 1; }

api:
	python3 docs/make_api.py >docs/api.md

abi-check: $(SHARED) $(STATIC)
	tests/abi/symbols.sh $(SHARED)
	tests/abi/abi.sh check
	tests/abi/mutations.sh

abi-record:
	tests/abi/abi.sh record

# Builds with other flags have folders of their own, and leave out the Python package.
build_in = BUILD=$(BUILD)/$1 WITH_PYTHON=0
SANITIZE := CC=clang CFLAGS='-O2 -gline-tables-only -Werror -fsanitize=address,undefined \
    -fno-sanitize-recover=all $$(FUZZING)'
KERNELS := $(patsubst %.c,obj/%.o,$(wildcard lib/*/kernels_*.c))

sanitized-kernels:
	$(MAKE) $(call build_in,sanitize) $(SANITIZE) $(KERNELS:%=$(BUILD)/sanitize/%)

sanitize: sanitized-kernels
	CK_TIMEOUT_MULTIPLIER=20 $(MAKE) $(call build_in,sanitize) $(SANITIZE) check

# OpenBLAS is not instrumented, so its own threads would raise false alarms.
THREADED_TESTS := test_guest test_parallel test_hypergraph test_auto_real test_refine test_scale \
    test_belief test_assign test_escapes
thread-check:
	OPENBLAS_NUM_THREADS=1 CK_TIMEOUT_MULTIPLIER=20 $(MAKE) $(call build_in,thread) CC=clang \
	    CFLAGS='-O2 -gline-tables-only -fsanitize=thread' check ONLY='$(THREADED_TESTS)'

# The loader's path picks each of Debian's variants, and the system's choice stays as it is.
blas-check: $(BUILD)/tests/host/test_guest
	set -e; for variant in pthread openmp serial; do \
	    folder=$(call openblas_folder,$$variant); \
	    LD_LIBRARY_PATH=$$folder ldd $< | grep $$folder/libopenblas; \
	    LD_LIBRARY_PATH=$$folder $<; \
	done

# These take three quarters of the tests' time.
SLOW_TESTS := test_inference test_auto_model test_obvious

# The other tests must reach the mark alone. Atomic counters would triple the time, and a count that
# is lost between threads still leaves its line reached.
coverage:
	rm -f $(foreach depth,* */* */*/*,$(BUILD)/coverage/obj/$(depth)/*.gcda)
	CK_TIMEOUT_MULTIPLIER=20 $(MAKE) $(call build_in,coverage) CC=gcc check SKIP='$(SLOW_TESTS)' \
	    CFLAGS='-O1 $$(if $$(findstring /obj/tests/,$$@),-O0,--coverage -fprofile-update=single)'
	gcovr --filter lib/ --gcov-ignore-parse-errors --fail-under-line 95 $(BUILD)/coverage/obj/lib

# What is installed must work after its prefix has moved.
embed-check: all
	rm -rf $(BUILD)/installed $(BUILD)/moved
	$(MAKE) install PREFIX=$(abspath $(BUILD))/installed
	mv $(BUILD)/installed $(BUILD)/moved
	tests/embed.sh $(abspath $(BUILD))/moved
	$(MAKE) uninstall PREFIX=$(abspath $(BUILD))/moved
	! find $(BUILD)/moved ! -type d | grep .

# The library must also link without its files. That changes no object file.
bare-check: $(LIB_OBJECTS)
	rm -rf $(BUILD)/bare && mkdir -p $(BUILD)/bare/obj && cp -a $(BUILD)/obj/lib $(BUILD)/bare/obj
	$(MAKE) $(call build_in,bare) WITH_IO=0 LDFLAGS=-Wl,-z,defs

# The package's tests run again on the wheel, now with those that need XGI and HyperNetX.
wheel-check: wheel $(TOOL) $(VENV)/for-checks
	PYTHON=$(PYTHON) python/tests/install.sh $(BUILD)/dist/*.whl
	rm -rf $(BUILD)/wheel/installed
	$(VENV)/bin/python $(PIP_INSTALL) --no-deps --target $(BUILD)/wheel/installed $(BUILD)/dist/*.whl
	$(call pytest,$(BUILD)/wheel/installed)

sdist-check: sdist
	PYTHON=$(PYTHON) CFLAGS=-O0 python/tests/install.sh $(BUILD)/dist/hsbm-$(VERSION).tar.gz

UNPACKED := $(BUILD)/unpacked
unpacked: dist
	rm -rf $(UNPACKED) && mkdir $(UNPACKED)
	tar -xzf $(BUILD)/libhsbm-$(VERSION).tar.gz -C $(UNPACKED) --strip-components 1

# The tarball must stand alone.
dist-check: unpacked
	$(MAKE) -C $(UNPACKED) BUILD=build check embed-check bare-check

# PLATFORMS=aarch64 checks one of them.
PLATFORMS ?= gcc-11 clang-13 openblas-pthread openblas-openmp openblas-serial aarch64 i686 git-url
PLATFORM_PACKAGES := gcc-11 clang-13 gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user git

platform-check:
	$(call apt_install,$(PLATFORM_PACKAGES))
	+SLOW_TESTS='$(SLOW_TESTS)' tests/platforms.sh $(abspath $(BUILD))/platforms $(PLATFORMS)

# FUZZERS=hif FUZZ_SECONDS=60 runs one of them for a minute. Findings land in $(BUILD)/fuzz.
FUZZERS ?= $(notdir $(wildcard tests/fuzz/seeds/*))
FUZZ_SECONDS ?= 600

# The vector kernels take half of the compiler's time, and their branches would guide no fuzzer.
fuzz: sanitized-kernels
	mkdir -p $(BUILD)/fuzz && cd $(BUILD)/sanitize && cp -p --parents $(KERNELS) ../fuzz
	$(MAKE) $(call build_in,fuzz) $(SANITIZE) FUZZING=-fsanitize=fuzzer-no-link fuzzers

fuzzers: $(FUZZERS:%=$(BUILD)/%.fuzzed)

$(BUILD)/%.fuzzed: $(BUILD)/fuzz_$$(if $$(filter cluster,$$*),cluster,reader) FORCE
	@mkdir -p $(BUILD)/corpus/$*
	READER=$* OPENBLAS_NUM_THREADS=1 $< $(BUILD)/corpus/$* tests/fuzz/seeds/$* -seed=1 \
	    -max_len=2048 -timeout=20 -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(BUILD)/$*- \
	    >$@ 2>&1 || { tail -n 60 $@; exit 1; }
	@echo "$*: $$(tail -n 1 $@)"

$(BUILD)/fuzz_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(BUILD)/obj/tests/support/invariants.o $(STATIC)
	$(LINK) -fsanitize=fuzzer $^ $(BLAS_LIBS) $(OTHER_LIBS) -o $@
