# The everyday commands. Each installs what it lacks; CMake does the building.
BUILD ?= build
PREFIX ?= /usr/local
CUDA_FOLDER ?= /usr/local/cuda
JOBS ?= $(shell nproc)
FUZZERS ?= $(notdir $(wildcard tests/fuzz/seeds/*))
FUZZ_SECONDS ?= 600

export HEDDLE_TOOLCHAIN ?= $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/heddle/toolchain
export PATH := $(HEDDLE_TOOLCHAIN)/bin:$(PATH)

CONFIGURE = CC="$${CC:-$$(command -v clang-22)}" cmake -S . -G Ninja --log-level=WARNING
COMPARE = bench/with-pocl.sh $(BUILD)/pocl bench/compare --rounds 5 --cuda '$(BUILD)/bin/heddle cc -O3'
CTEST = ctest --parallel $(JOBS) --output-on-failure --no-tests=error

.PHONY: all demo test test-sanitized test-slow test-arm fuzz lint bench install install-cuda deb tarball wheel clean
.NOTPARALLEL:

all:
	@scripts/setup.sh use build
	@test -f $(BUILD)/build.ninja || $(CONFIGURE) -B $(BUILD)
	@cmake --build $(BUILD) --parallel $(JOBS)

demo: all
	$(BUILD)/bin/heddle run examples/01_hello.cu
	$(BUILD)/bin/heddle run examples/02_vector_add.cu
	$(BUILD)/bin/heddle run examples/05_mandelbrot.cu

test test-slow: all
	@scripts/setup.sh test $(if $(filter test-slow,$@),slow)
	@$(CONFIGURE) -B $(BUILD)
	@cmake --build $(BUILD) --parallel $(JOBS) --target all unit-tests
	$(CTEST) --test-dir $(BUILD) $(if $(filter test-slow,$@),-L,-LE) slow

test-sanitized:
	@scripts/setup.sh use build test
	@$(CONFIGURE) -B $(BUILD)/sanitized -DHEDDLE_SANITIZE=ON
	@cmake --build $(BUILD)/sanitized --parallel $(JOBS) --target all unit-tests
	$(CTEST) --test-dir $(BUILD)/sanitized -L unit -LE slow

test-arm: all
	@scripts/setup.sh test arm
	JOBS=$(JOBS) scripts/test-arm.sh $(BUILD)

fuzz:
	@scripts/setup.sh use build test
	@$(CONFIGURE) -B $(BUILD)/fuzz -DHEDDLE_SANITIZE=ON -DHEDDLE_FUZZ=ON
	@cmake --build $(BUILD)/fuzz --parallel $(JOBS) --target $(FUZZERS:%=fuzz-%)
	@for name in $(FUZZERS); do mkdir -p $(BUILD)/fuzz/found/$$name && \
		$(BUILD)/fuzz/tests/fuzz/fuzz-$$name -max_total_time=$(FUZZ_SECONDS) -timeout=10 -verbosity=0 \
			-print_final_stats=1 -artifact_prefix=tests/fuzz/seeds/$$name/ \
			$(BUILD)/fuzz/found/$$name tests/fuzz/seeds/$$name || exit; done

lint: all
	@scripts/setup.sh test lint
	@cmake --build $(BUILD) --parallel $(JOBS) --target unit-tests
	JOBS=$(JOBS) scripts/lint.sh $(BUILD)

bench: all
	@scripts/setup.sh bench
	$(COMPARE)
	$(COMPARE) --dir bench/more
	bench/compare --rounds 5 --dir bench/real --peers openmp --cuda '$(BUILD)/bin/heddle cc -O3 -arch=sm_80'

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"
	$(if $(DESTDIR),,"$(PREFIX)/bin/heddle" cc --precompile)

# For Makefiles that hard-code the toolkit's folder. ln refuses to replace one that exists.
install-cuda: install
	ln -sT "$$(realpath "$(PREFIX)")/lib/heddle/cuda" "$(CUDA_FOLDER)"

deb: all
	@scripts/setup.sh deb
	packaging/deb.sh $(BUILD)

tarball:
	packaging/tarball.sh $(BUILD)

wheel:
	@scripts/setup.sh wheel
	@test -x $(BUILD)/wheel-venv/bin/pip || python3 -m venv $(BUILD)/wheel-venv
	rm -f $(BUILD)/heddle_cuda-*.whl
	HEDDLE_WHEEL_BUILD=$(BUILD) $(BUILD)/wheel-venv/bin/pip wheel -v --no-cache-dir -w $(BUILD) .

clean:
	rm -rf $(BUILD)
