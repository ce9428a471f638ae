# Short ways into the CMake build. Pass options as in: make test CMAKE_FLAGS=-DPFL_SANITIZE=address,undefined
CMAKE_FLAGS ?=
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)

# A folder that is configured keeps its generator. A new one leaves out the tests, which need packages of their own.
FIRST_FLAGS = $(if $(wildcard build/CMakeCache.txt),,-G Ninja -DPFL_BUILD_TESTS=OFF)
CONFIGURE = cmake -S . -B build $(FIRST_FLAGS)
BUILD = cmake --build build --parallel $(JOBS)

DEMO = build/demo
VIEW = --camera pavement --size 900x720

.PHONY: all demo test install deb bench fuzz races vscode lint format clean
.NOTPARALLEL:

all:
	$(CONFIGURE) $(CMAKE_FLAGS)
	$(BUILD)

demo:
	@.ci/install_packages build
	$(CONFIGURE) $(CMAKE_FLAGS)
	$(BUILD) --target pfl
	@mkdir -p $(DEMO)
	build/pfl run examples/terrace.pfl -o $(DEMO)/street.glb -o $(DEMO)/before.png $(VIEW)
	build/pfl apply $(DEMO)/street.glb -f 'age(years = 60)' -f 'vandalize(amount = 0.4)' \
	  -o $(DEMO)/old_street.glb -o $(DEMO)/after.png $(VIEW)
	build/pfl run examples/side_by_side.pfl --set "left=$(CURDIR)/$(DEMO)/before.png" \
	  --set "right=$(CURDIR)/$(DEMO)/after.png" --set "joined=$(CURDIR)/$(DEMO)/before_and_after.png"

test:
	@.ci/install_packages build test
	$(CONFIGURE) -DPFL_BUILD_TESTS=ON $(CMAKE_FLAGS)
	$(BUILD)
	ctest --test-dir build --output-on-failure --no-tests=error --parallel $(JOBS)

install:
	@.ci/install_packages build
	$(CONFIGURE) $(CMAKE_FLAGS)
	$(BUILD) --target pfl_installables
	cmake --install build --prefix "$(PREFIX:~/%=$(HOME)/%)"

deb:
	@.ci/install_packages build deb
	$(CONFIGURE) $(CMAKE_FLAGS)
	$(BUILD) --target pfl_installables
	cd build && cpack

# BENCH names some workloads, or has --quick. The peers are in ../shared, where that is beside the checkout.
bench:
	@.ci/install_packages build bench
	$(CONFIGURE) $(CMAKE_FLAGS)
	$(BUILD) --target pfl
	python3 -B tests/bench/suite.py build/pfl $(BENCH)
	if [ -x ../shared/bench/run.py ] && [ -z "$(BENCH)" ]; then ../shared/bench/run.py build/pfl; fi

# FUZZ names some targets, or has --seconds N for each.
fuzz:
	@.ci/install_packages build test fuzz
	$(CONFIGURE) $(CMAKE_FLAGS)
	$(BUILD) --target pfl
	CC=clang-22 CXX=clang++-22 cmake -S . -B build-fuzz -G Ninja -DPFL_SANITIZE=address,undefined -DPFL_FUZZ=ON
	cmake --build build-fuzz --parallel $(JOBS) --target fuzzer
	python3 -B tests/fuzz/fuzz.py build/pfl build-fuzz --jobs $(JOBS) $(FUZZ)
	if [ -z "$(FUZZ)" ]; then python3 -B tests/fuzz/arguments.py build/pfl --jobs $(JOBS); fi

races:
	@.ci/install_packages build test fuzz
	CC=clang-22 CXX=clang++-22 cmake -S . -B build-races -G Ninja -DPFL_SANITIZE=thread -DPFL_BUILD_TESTS=OFF
	cmake --build build-races --parallel $(JOBS) --target pfl
	tests/races/races.py build-races/pfl

vscode:
	@.ci/install_packages node
	@mkdir -p build
	npm --prefix grammar/editors/vscode ci --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel error
	npm --prefix grammar/editors/vscode run --silent package -- "$(CURDIR)/build/pfl.vsix"

# clang-tidy reads the compile commands and the generated headers, so this builds first.
lint:
	@.ci/install_packages build test lint node
	$(CONFIGURE) -DPFL_BUILD_TESTS=ON $(CMAKE_FLAGS)
	$(BUILD)
	.ci/lint

format:
	@.ci/install_packages format
	git ls-files -z --cached --others --exclude-standard '*.cpp' '*.h' | xargs -0r clang-format-19 -i
	if [ -x build/pfl ]; then build/pfl fmt stdlib examples; fi

clean:
	rm -rf build build-fuzz build-races
