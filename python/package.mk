# Builds and tests the Python package. The Makefile includes this file, and build_hook.py runs its
# target `python`.
.PHONY: python wheel sdist

PYTHON ?= python3
# Where the package's compiled parts go.
STAGE ?= $(BUILD)/python
VENV := $(BUILD)/venv
python_setting = $(shell $(PYTHON) -c 'from sysconfig import *; print($1)' 2>/dev/null)
PYTHON_CFLAGS = -isystem $(call python_setting,get_path("include")) -Ipython
# An object file suits only the version of Python that it was compiled for.
BINDING := $(BUILD)/obj/python/$(call python_setting,get_config_var("SOABI"))
GLUE_OBJECTS := $(patsubst python/%.c,$(BINDING)/%.o,$(wildcard python/*.c))
BINDING_OBJECTS := $(BINDING)/native.o $(GLUE_OBJECTS) $(BUILD)/obj/src/cores.o
EXTENSION := $(STAGE)/hsbm/_native.so
PYTHON_FILES := $(wildcard python/hsbm/*.py)

python: $(EXTENSION) $(STAGE)/hsbm/_tool

# -includeall follows hsbm.h, and -ignoremissing passes over the C library's headers.
$(BUILD)/obj/python/native.c: python/native.i $(HEADERS) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	swig -python -Werror -includeall -ignoremissing -w201 -interface _native -Iinclude -o $@ $<

$(BINDING_OBJECTS): OWN_CFLAGS += -fPIC -fvisibility=hidden
$(BINDING)/native.o: OWN_CFLAGS += -Wno-unused-parameter -Wno-missing-field-initializers
$(BINDING)/native.o: $(BUILD)/obj/python/native.c
$(GLUE_OBJECTS): $(BINDING)/%.o: python/%.c
$(BINDING)/native.o $(GLUE_OBJECTS): python/glue.h $(HEADERS) | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(CC) $(OWN_CFLAGS) $(PYTHON_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c $(filter %.c,$^) -o $@

# It exports none of the library, so that another copy in the process does no harm.
$(EXTENSION): $(BINDING_OBJECTS) $(STATIC)
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,--exclude-libs,ALL $^ $(BLAS_LIBS) $(OTHER_LIBS) -o $@

$(STAGE)/hsbm/_tool: $(TOOL_PARTS)
	@mkdir -p $(@D)
	$(LINK) $^ $(BLAS_LIBS) $(OTHER_LIBS) -o $@

$(STAGE)/hsbm/%.py: python/hsbm/%.py
	@mkdir -p $(@D)
	cp $< $@

PIP_INSTALL := -m pip install -q --disable-pip-version-check --no-compile

$(VENV)/for-tests: python/tests/requirements.txt | $(AFTER_DEPS)
	$(PYTHON) -m venv $(VENV) && $(VENV)/bin/python $(PIP_INSTALL) -r $< && touch $@

$(VENV)/for-packing: python/requirements.txt $(VENV)/for-tests
	$(VENV)/bin/python $(PIP_INSTALL) -r $< && touch $@

# Tests the package in the folder $1 against this build's tool.
pytest = PYTHONPATH=$(abspath $1) HSBM_TOOL=$(abspath $(TOOL)) $(VENV)/bin/python -m pytest -q

PYTHON_TESTS := $(if $(filter 11,$(WITH_IO)$(WITH_PYTHON)),$(BUILD)/python/tests)
$(BUILD)/python/tests.log: $(EXTENSION) $(PYTHON_FILES:python/%=$(STAGE)/%) $(TOOL) \
    $(VENV)/for-tests FORCE
	@$(call pytest,$(STAGE)) -m 'not peers' >$@ 2>&1 || echo "pytest exited with status $$?" >>$@

# The wheel carries OpenBLAS's serial build, which starts no threads beside NumPy's. LAPACKE's
# archive gives the one function in use, where its shared library would bring a second BLAS.
BUNDLED := libopenblas0-serial liblapacke-dev libjansson4 librandom123-dev libgfortran5 \
    $(if $(call found,libquadmath.so),libquadmath0)
wheel: $(VENV)/for-packing $(TOOL_PARTS) $(BINDING_OBJECTS)
	$(call apt_install,libopenblas0-serial)
	rm -rf $(BUILD)/wheel $(BUILD)/dist/*.whl
	BUILD=$(BUILD) BLAS_LIBS='-l:liblapacke.a -lopenblas' LDFLAGS='-s $(LDFLAGS)' \
	    HSBM_BUNDLED='$(BUNDLED)' \
	    $(VENV)/bin/hatchling build -t wheel -d $(BUILD)/wheel >/dev/null
	PATH="$(abspath $(VENV))/bin:$$PATH" LD_LIBRARY_PATH=$(call openblas_folder,serial) \
	    auditwheel repair -w $(BUILD)/dist $(BUILD)/wheel/*.whl 2>$(BUILD)/wheel/log || \
	    { cat $(BUILD)/wheel/log; exit 1; }
	@ls $(BUILD)/dist/*.whl

sdist: $(VENV)/for-packing
	$(VENV)/bin/hatchling build -t sdist -d $(BUILD)/dist
