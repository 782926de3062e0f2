# Builds dist/mission.wasm, a core module that `runhost mission build` makes a component of.
# It needs wit-bindgen, and clang with lld, wasi-libc and compiler-rt for wasm32.

CLANG ?= clang
WIT_BINDGEN ?= wit-bindgen
WIT := ../../missions-wit/wit

# `hud_notice` in place of `runhost_mission_hud_notice`, and so on.
INTERFACES := types run seats level events hud show runtime roster
RENAMES := $(foreach name,$(INTERFACES),--rename runhost:mission/$(name)@1.0.0=$(name))

FLAGS := --target=wasm32-wasi -std=c17 -Os -Wall -Wextra -Werror -Idist
# A mission has no WASI. Without this library, snprintf imports it to say that it can't print a long double.
LINK_FLAGS := -mexec-model=reactor -lc-printscan-long-double -Wl,--strip-debug

dist/mission.wasm: $(wildcard src/*) dist/mission.c
	$(CLANG) $(FLAGS) src/*.c dist/mission.c dist/mission_component_type.o $(LINK_FLAGS) -o $@

dist/mission.c: $(WIT)/mission.wit Makefile
	$(WIT_BINDGEN) c $(WIT) $(RENAMES) --out-dir dist

.DELETE_ON_ERROR:
