# Builds, tests and installs libhsbm and its tool. docs/building.md lists the variables, and
# CONTRIBUTING.md the targets of tests/verify.mk.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
BUILD ?= build
CFLAGS ?= -O2 -g
WITH_IO ?= 1
WITH_PYTHON ?= 1

ifndef BLAS_LIBS
BLAS_LIBS := -llapacke -lopenblas
# Loading the shared OpenBLAS and LAPACKE takes 2 ms, and starts threads that spin, before the tool
# can say that it wants none. So the tool takes the archives where they are installed.
TOOL_BLAS_LIBS ?= $(if $(filter 3,$(words $(call found,liblapacke.a libopenblas.a libgfortran.a))),\
    $(STATIC_OPENBLAS),$(BLAS_LIBS))
BLAS_STATIC_LIBS ?= $(BLAS_LIBS) -lgfortran $(OPENBLAS_RUNTIMES)
endif
TOOL_BLAS_LIBS ?= $(BLAS_LIBS)
BLAS_STATIC_LIBS ?= $(BLAS_LIBS)
found = $(filter /%,$(foreach file,$1,$(shell $(CC) -print-file-name=$(file))))
# What an archive of OpenBLAS may need, by its platform and by how it starts threads.
OPENBLAS_RUNTIMES = $(foreach name,quadmath gomp,$(if $(call found,lib$(name).so),-l$(name)))
openblas_folder = /usr/lib/$(shell $(CC) -print-multiarch)/openblas-$1
STATIC_OPENBLAS = -Wl,-Bstatic $(BLAS_LIBS) -lgfortran -Wl,-Bdynamic $(OPENBLAS_RUNTIMES)

# The kernels need floats that are rounded as floats, which the x87 unit doesn't give.
ifneq ($(filter __i386__,$(shell $(CC) $(CFLAGS) -dM -E -x c /dev/null 2>/dev/null)),)
$(error libhsbm does not support 32-bit x86. Build it for x86-64)
endif

VERSION := $(shell sed -n 's/.*HSBM_VERSION_STRING "\(.*\)"/\1/p' include/hsbm/base.h)
SONAME := libhsbm.so.$(firstword $(subst ., ,$(VERSION)))
SHARED := $(BUILD)/lib/libhsbm.so.$(VERSION)
STATIC := $(BUILD)/lib/libhsbm.a
HEADERS := $(wildcard include/hsbm/*.h)
PACKAGES := gcc libc6-dev pkgconf check libopenblas-dev liblapacke-dev libjansson-dev zlib1g-dev \
    librandom123-dev locales python3-dev python3-venv swig
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

ifeq ($(WITH_IO),1)
TOOL := $(BUILD)/bin/hsbm
IO_LIBS := -ljansson -lz
else
LEFT_OUT := examples/search.c lib/io/% tests/io/% tests/tool/% %_io.c
endif

sources = $(filter-out $(LEFT_OUT),$(wildcard $1))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(call sources,$1))
programs = $(patsubst %.c,$(BUILD)/%,$(call sources,$1))
LIB_OBJECTS := $(call objects,lib/*/*.c lib/*/*/*.c)
TOOL_PARTS := $(call objects,src/*.c) $(STATIC)
TESTS := $(call programs,tests/*/test_*.c)
BENCHMARKS := $(call programs,tests/bench/bench_*.c)
EXAMPLES := $(call programs,examples/*.c)

OWN_CFLAGS := -std=c11 -D_DEFAULT_SOURCE -Wall -Wextra -Wno-psabi -pthread -Iinclude
LIB_CFLAGS := -Ilib -fPIC -fvisibility=hidden -fno-math-errno -ffp-contract=fast
TEST_CFLAGS := -Ilib -Itests -DHSBM_BUILD='"$(abspath $(BUILD))"' \
    -DHSBM_TOOL='"$(abspath $(TOOL))"'
LINK = $(CC) $(CFLAGS) -Wl,--as-needed $(OWN_LDFLAGS) $(LDFLAGS)
OTHER_LIBS := $(IO_LIBS) -lm -pthread

.PHONY: all deps demo check bench examples install uninstall dist clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:
.SECONDEXPANSION:
all: $(STATIC) $(SHARED) $(TOOL) $(call programs,examples/search.c)

# Installs those of the Debian packages $1 that are missing.
define apt_install
@if [ "$$(dpkg-query -W -f '$${Status}\n' $1 2>/dev/null | grep -c 'ok installed')" -lt $(words $1) ]; \
then \
    as_root="$$([ "$$(id -u)" = 0 ] || echo sudo) env DEBIAN_FRONTEND=noninteractive"; \
    $$as_root apt-get update -q && $$as_root apt-get install -q -y --no-install-recommends $1; \
fi
endef

deps:
	$(call apt_install,$(PACKAGES))

$(BUILD)/obj/lib/%.o: OWN_CFLAGS += $(LIB_CFLAGS)
$(BUILD)/obj/tests/%.o: OWN_CFLAGS += $(TEST_CFLAGS)
$(BUILD)/obj/%.o: %.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(CC) $(OWN_CFLAGS) -MMD -MP $(CPPFLAGS) $(CFLAGS) -c $< -o $@

$(STATIC): $(LIB_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

$(SHARED): $(LIB_OBJECTS) lib/hsbm.map
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(SONAME),--version-script,lib/hsbm.map $(filter %.o,$^) \
	    $(BLAS_LIBS) $(OTHER_LIBS) -o $@
	ln -sf $(@F) $(@D)/$(SONAME) && ln -sf $(SONAME) $(@D)/libhsbm.so

$(BUILD)/bin/hsbm: $(TOOL_PARTS)
	@mkdir -p $(@D)
	$(LINK) $^ $(TOOL_BLAS_LIBS) $(OTHER_LIBS) -o $@

$(EXAMPLES): $(BUILD)/%: $(BUILD)/obj/%.o $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ $(BLAS_LIBS) $(OTHER_LIBS) -o $@

# In a folder of tests/, the files that are not programs help those that are.
helpers = $(call objects,$(filter-out $1test_% $1bench_%,$(wildcard $1*.c)))

$(TESTS): $(BUILD)/%: $(BUILD)/obj/%.o $$(call helpers,$$(dir $$*)) $(call helpers,tests/support/) \
    $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ $$(pkg-config --libs check) $(BLAS_LIBS) $(OTHER_LIBS) -o $@

$(BENCHMARKS): $(BUILD)/%: $(BUILD)/obj/%.o $(call helpers,tests/bench/) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) $^ $(BLAS_LIBS) $(OTHER_LIBS) -o $@

examples: $(EXAMPLES)

demo: $(TOOL)
	$(TOOL) generate -n 100000 -k 4 --order 2:10.6:1.8 --order 3:25.5:1.5 \
	    -o $(BUILD)/demo.txt --labels $(BUILD)/demo-truth.tsv
	$(TOOL) cluster $(BUILD)/demo.txt -k 4 -o $(BUILD)/demo-found.tsv
	$(TOOL) compare $(BUILD)/demo-truth.tsv $(BUILD)/demo-found.tsv

include python/package.mk

# ONLY=data runs the tests whose path holds one of its words, and SKIP=data the others. Each leaves a
# log, so that they can run at once and a failure doesn't hide the rest.
holding = $(foreach test,$(TESTS) $(PYTHON_TESTS),\
    $(foreach word,$1,$(if $(findstring $(word),$(test:$(BUILD)/%=%)),$(test))))
CHOSEN_TESTS := $(filter-out $(call holding,$(SKIP)),$(call holding,$(or $(ONLY),/)))
$(BUILD)/tests/%.log: $(BUILD)/tests/% FORCE
	@$(EMULATOR) $< >$@ 2>&1 || echo "$* exited with status $$?" >>$@
$(filter $(BUILD)/tests/tool/%,$(TESTS:=.log)): $(TOOL)
$(BUILD)/tests/host/%: private OWN_LDFLAGS := -Wl,--wrap=pthread_create,--wrap=pthread_join
$(BUILD)/tests/host/test_loading.log: $(SHARED)
$(BUILD)/tests/host/test_locale_io.log: $(BUILD)/locale/de_DE
$(BUILD)/locale/de_DE: | $(AFTER_DEPS)
	@mkdir -p $(@D)
	localedef -i de_DE -f ISO-8859-1 $@

check: $(CHOSEN_TESTS:=.log)
	@awk -f tests/summarize.awk $^ </dev/null

bench: $(BENCHMARKS) $(TOOL)
	@set -e; for benchmark in $(BENCHMARKS); do $$benchmark; done

# These files hold only relative paths, so that the prefix can move.
PACKAGE_FILES := pkgconfig/hsbm.pc cmake/hsbm/hsbm-config.cmake cmake/hsbm/hsbm-config-version.cmake
relative = $$(realpath --relative-to="$(DESTDIR)$1" "$(DESTDIR)$2/")

install: all
	install -d "$(DESTDIR)$(PREFIX)/" "$(DESTDIR)$(INCLUDEDIR)/hsbm" \
	    "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(LIBDIR)/cmake/hsbm"
	install -m 644 $(HEADERS) "$(DESTDIR)$(INCLUDEDIR)/hsbm"
	install -m 644 $(STATIC) $(SHARED) "$(DESTDIR)$(LIBDIR)"
	cp -P $(BUILD)/lib/$(SONAME) $(BUILD)/lib/libhsbm.so "$(DESTDIR)$(LIBDIR)"
	set -e; for file in $(PACKAGE_FILES); do \
	    sed -e "s|@PKGCONFIG_TO_PREFIX@|$(call relative,$(LIBDIR)/pkgconfig,$(PREFIX))|" \
	        -e "s|@PREFIX_TO_LIBDIR@|$(call relative,$(PREFIX)/,$(LIBDIR))|" \
	        -e "s|@PREFIX_TO_INCLUDEDIR@|$(call relative,$(PREFIX)/,$(INCLUDEDIR))|" \
	        -e "s|@LIBDIR_TO_INCLUDEDIR@|$(call relative,$(LIBDIR),$(INCLUDEDIR))|" \
	        -e 's|@VERSION@|$(VERSION)|; s|@SONAME@|$(SONAME)|' \
	        -e 's|@LIBS@|$(strip $(BLAS_STATIC_LIBS) $(OTHER_LIBS))|' \
	        pkgconfig/$${file##*/}.in >"$(DESTDIR)$(LIBDIR)/$$file"; \
	    chmod 644 "$(DESTDIR)$(LIBDIR)/$$file"; \
	done
ifdef TOOL
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(MANDIR)/man1"
	install -m 755 $(TOOL) "$(DESTDIR)$(BINDIR)"
	install -m 644 docs/hsbm.1 "$(DESTDIR)$(MANDIR)/man1"
endif

uninstall:
	rm -f $(patsubst include/%,"$(DESTDIR)$(INCLUDEDIR)/%",$(HEADERS)) \
	    $(patsubst %,"$(DESTDIR)$(LIBDIR)/%",$(notdir $(STATIC) $(SHARED)) $(SONAME) libhsbm.so) \
	    $(PACKAGE_FILES:%="$(DESTDIR)$(LIBDIR)/%") "$(DESTDIR)$(BINDIR)/hsbm" \
	    "$(DESTDIR)$(MANDIR)/man1/hsbm.1"
	for folder in "$(DESTDIR)$(INCLUDEDIR)/hsbm" "$(DESTDIR)$(LIBDIR)/cmake/hsbm"; do \
	    [ ! -d "$$folder" ] || rmdir "$$folder" || exit; \
	done

# Packs a commit.
COMMIT ?= HEAD
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=libhsbm-$(VERSION)/ -o $(BUILD)/libhsbm-$(VERSION).tar.gz $(COMMIT)

clean:
	rm -rf $(BUILD)

include tests/verify.mk
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
