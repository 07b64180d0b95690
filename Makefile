PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

CPP_FILES = $(shell find cpp tests bench -name '*.cpp' -o -name '*.hpp')
BUILD_INPUTS = CMakeLists.txt $(shell find cmake cpp/* python -type d -not -name __pycache__) \
	$(shell find cmake cpp -type f)
JOBS := $(shell getconf _NPROCESSORS_ONLN)

.PHONY: demo test sanitize fuzz lint format cpp wheel system browser clean

demo: $(VENV)/.built
	$(BIN)/faintly demo

test: cpp browser $(VENV)/.built $(VENV)/.test
	$(BIN)/ctest --test-dir build/cpp --output-on-failure
	$(BIN)/pytest -q

lint: cpp $(VENV)/.built $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	@$(BIN)/clang-format --dry-run --Werror $(CPP_FILES)
	find cpp/src -name '*.cpp' | xargs -P $(JOBS) -n 1 clang-tidy --quiet -p build/cpp
	find cpp/bindings -name '*.cpp' | xargs -P $(JOBS) -n 1 clang-tidy --quiet -p build/python

sanitize: sanitize-address sanitize-thread

sanitize-address: ALSO = ,undefined

# Without random addresses, since the sanitizers of older compilers cannot start under newer kernels.
sanitize-%: $(VENV)/.tools
	$(BIN)/cmake -S . -B build/$@ -G Ninja -DFAINTLY_TESTS=ON -DCMAKE_BUILD_TYPE=None \
		-DCMAKE_CXX_FLAGS="-O1 -g1 -fsanitize=$*$(ALSO) -fno-sanitize-recover=all"
	$(BIN)/cmake --build build/$@
	setarch -R build/$@/tests/cpp/faintly_tests

# Not part of CI. Needs Clang 16 or later with libFuzzer: make fuzz CLANG=clang++-16
CLANG ?= clang++
FUZZ_SECONDS ?= 300
FUZZ_FLAGS = -O1 -g1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
fuzz: $(VENV)/.tools
	$(BIN)/cmake -S . -B build/fuzz -G Ninja -DCMAKE_BUILD_TYPE=None \
		-DCMAKE_CXX_COMPILER=$(CLANG) -DCMAKE_CXX_FLAGS="$(FUZZ_FLAGS)"
	$(BIN)/cmake --build build/fuzz
	$(CLANG) -std=c++20 $(FUZZ_FLAGS) -fsanitize=fuzzer -I cpp/include tests/fuzz/model.cpp \
		build/fuzz/libfaintly.a $$(pkg-config --libs fftw3f libhwy) -o build/fuzz/model
	mkdir -p build/fuzz/corpus
	setarch -R build/fuzz/model -max_total_time=$(FUZZ_SECONDS) -timeout=20 -max_len=4000 -malloc_limit_mb=500 \
		-artifact_prefix=build/fuzz/ build/fuzz/corpus tests/fuzz/seeds

format: $(VENV)/.lint
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	@$(BIN)/clang-format -i $(CPP_FILES)

cpp: $(VENV)/.tools
	$(BIN)/cmake -S . -B build/cpp -G Ninja -DFAINTLY_TESTS=ON -DFAINTLY_STRICT=$(if $(CI),ON,OFF) \
		-DCMAKE_EXPORT_COMPILE_COMMANDS=ON
	$(BIN)/cmake --build build/cpp

# The wheel is built from the sdist, and carries FFTW and Highway.
wheel: $(VENV)/.tools
	rm -rf dist
	$(BIN)/pip install -q auditwheel build patchelf
	$(BIN)/python -m build --outdir dist
	$(BIN)/auditwheel repair --wheel-dir dist dist/*-linux_*.whl
	rm dist/*-linux_*.whl

system:
	@cmake/install-system-packages.sh

# For the pages' tests. Ubuntu has no such package.
browser: | system
	@! grep -qsx ID=debian /etc/os-release || cmake/install-system-packages.sh chromium

# setuptools builds trackpy, which comes only as source.
$(VENV)/.tools: | system
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q cmake ninja pybind11 scikit-build-core 'setuptools>=70.1'
	touch $@

INSTALL = $(BIN)/pip install -q --no-build-isolation -C build-dir=build/python \
	-C cmake.define.CMAKE_EXPORT_COMPILE_COMMANDS=ON -e

$(VENV)/.built: $(VENV)/.tools pyproject.toml $(BUILD_INPUTS)
	$(INSTALL) .
	touch $@

$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: pyproject.toml | $(VENV)/.built
	$(INSTALL) '.[$*]'
	touch $@

clean:
	rm -rf $(VENV) build demo dist
