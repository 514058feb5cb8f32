BUILD ?= build
CFLAGS ?= -O2 -g
BLAS_LIBS ?= -llapacke -lopenblas
LIBS := $(BLAS_LIBS) -ljansson -lz -lm -pthread
OWN_CFLAGS := -std=c11 -D_DEFAULT_SOURCE -Wall -Wextra -fno-math-errno -pthread -Iinclude -MMD -MP

LIB_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard lib/*/*.c))
TOOL_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard src/*.c))
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/support/*.c))
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))

.PHONY: all check
.SECONDARY:
all: $(BUILD)/lib/libhsbm.a $(BUILD)/bin/hsbm

$(BUILD)/obj/lib/%.o: OWN_CFLAGS += -Ilib -fPIC -fvisibility=hidden
$(BUILD)/obj/tests/%.o: OWN_CFLAGS += -Ilib -Itests
$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(OWN_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

$(BUILD)/lib/libhsbm.a: $(LIB_OBJECTS)
	@mkdir -p $(@D)
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/bin/hsbm: $(TOOL_OBJECTS) $(BUILD)/lib/libhsbm.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(SUPPORT_OBJECTS) $(BUILD)/lib/libhsbm.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell pkg-config --libs check) $(LIBS) -o $@

check: all $(TESTS)
	@set -e; for test in $(TESTS); do $$test; done

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
