# `make serve` builds the game if it has changed, and starts it. That is the command in experiment.toml.

# The checkout of btlab, and the C library that is built from it.
BTLAB ?= @BTLAB@
BT_FFI ?= target/release/libbt_ffi.a
CXXFLAGS ?= -O2 -Wall

.PHONY: serve
serve: game
	@./game

game: game.cpp $(BT_FFI)
	$(CXX) -std=c++17 $(CXXFLAGS) -I"$(BTLAB)/crates/bt-ffi/include" $^ -lpthread -ldl -o $@

target/release/libbt_ffi.a:
	cargo build --release --locked --manifest-path "$(BTLAB)/Cargo.toml" --package bt-ffi --target-dir target
