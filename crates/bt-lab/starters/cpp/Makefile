# `make serve` builds the game if it has changed, and starts it. That is the command in experiment.toml.

# Where btlab's C library comes from. To take a newer one, delete its copy in this folder.
BTLAB ?= @BTLAB@
CXXFLAGS ?= -O2 -Wall
ifeq ($(OS),Windows_NT)
GAME = game.exe
LIBRARY = bt_ffi.dll
else
GAME = game
LIBRARY = libbt_ffi.a
LDLIBS = -lpthread -ldl
endif

.PHONY: serve
serve: $(GAME)
	@./$(GAME)

$(GAME): game.cpp $(LIBRARY)
	$(CXX) -std=c++17 $(CXXFLAGS) -I"$(BTLAB)/@INCLUDE@" $^ $(LDFLAGS) $(LDLIBS) -o $@

$(LIBRARY):
	@FETCH@
