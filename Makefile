# Every target does the set-up that it needs, starting from a bare Debian or Ubuntu machine.

PYTHON ?= python3
JOBS ?= $(shell nproc)
LINT_JOBS ?= 2
CONDA ?= micromamba
CLANG_FORMAT ?= clang-format-22
CLANG_TIDY ?= clang-tidy-22

SYSTEM_PACKAGES := g++ cmake ninja-build pkg-config python3-venv libgudhi-dev libboost-dev libhwy-dev \
  libutf8proc-dev libcli11-dev nlohmann-json3-dev libyaml-cpp-dev libsqlite3-dev libxxhash-dev libeigen3-dev \
  libre2-dev zlib1g-dev libgtest-dev libgmock-dev
MODELS := sentence-transformers/all-mpnet-base-v2 sentence-transformers/all-MiniLM-L6-v2
# What sentence-transformers, the tests' reference, reads beyond the library's own files.
REFERENCE_FILES := config_sentence_transformers.json tokenizer.json special_tokens_map.json

BIN := .venv/bin
TOOLCHAIN := .toolchain
C_FILES = $(filter-out tests/formats/%,$(shell find libreward tests examples -name '*.c' -o -name '*.cpp' -o -name '*.h'))
SUDO = $(if $(filter 0,$(shell id -u)),,sudo)

# dpkg also counts a name that another installed package provides, as pkgconf does for pkg-config.
installed_packages = $(shell dpkg-query -W -f '$${db:Status-Status} $${Package} $${Provides}\n' \
  | sed -n 's/,//g; s/^installed //p')
apt_install = $(if $(strip $1),$(SUDO) apt-get update -q && \
  $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends $1)

.PHONY: setup demo test test-long lint bench closed-loop wheel gpu-bundle gpu-check clean system-packages build model
.NOTPARALLEL:

setup: build model

demo: setup
	$(BIN)/reward score examples/rollouts.jsonl -o build/demo.jsonl
	@$(BIN)/python examples/explain.py build/demo.jsonl

test: setup .venv/trainers
	@set -e; for program in build/test_*; do echo $$program; $$program --gtest_brief=1; done
	$(BIN)/pytest $(ARGS)

test-long: setup .venv/test-long.installed .venv/trainers
	$(BIN)/pytest -m long $(ARGS)

lint: build .venv/lint.installed
	@$(call apt_install,$(foreach tool,$(CLANG_FORMAT) $(CLANG_TIDY),$(if $(shell command -v $(tool)),,$(tool))))
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	@echo $(CLANG_FORMAT); $(CLANG_FORMAT) --dry-run --Werror $(C_FILES) $(wildcard libreward/encoder/cuda/*.cu)
	@echo $(CLANG_TIDY); echo $(filter-out %.h,$(C_FILES)) | xargs -n 1 -P $(LINT_JOBS) $(CLANG_TIDY) -p build --quiet

bench: setup .venv/bench.installed
	PYTHONPATH=tests $(BIN)/python -m bench $(ARGS)

closed-loop: setup
	PYTHONPATH=examples $(BIN)/python -m closed_loop $(ARGS)

# Needs no root: the compiler and libraries come from conda-forge, and auditwheel copies the libraries in.
wheel: in_toolchain = $(CONDA) run --prefix $(abspath $(TOOLCHAIN))
wheel: work = $(abspath build/wheel)
wheel: $(TOOLCHAIN)/conda-meta/history
	$(if $(TORCH),,$(error Name the torch to build for, as in: make wheel TORCH=2.7.0))
	test -d $(work)/torch-$(TORCH) || $(in_toolchain) pip install --no-deps --no-compile \
	  --target $(work)/torch-$(TORCH) torch==$(TORCH)
	rm -rf $(work)/plain
	$(in_toolchain) env CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) pip wheel --no-deps --wheel-dir $(work)/plain \
	  -C build-dir=$(work)/cmake -C cmake.define.TORCH_ROOT=$(work)/torch-$(TORCH)/torch .
	$(in_toolchain) auditwheel repair --exclude 'libtorch*' --exclude 'libc10*' \
	  --wheel-dir dist/torch-$(TORCH) $(work)/plain/*.whl

$(TOOLCHAIN)/conda-meta/history: environment.yml
	rm -rf $(TOOLCHAIN)
	$(CONDA) env create --yes --prefix $(abspath $(TOOLCHAIN)) --file $<

apt-%:
	@$(call apt_install,$(filter-out $(installed_packages),$*))

gpu-bundle: setup
	PYTHONPATH=tests $(BIN)/python -m gpu.bundle

# Needs only the bundle, torch, CMake and a compiler.
gpu-check:
	PYTHONPATH=tests $(PYTHON) -m gpu.check $(ARGS)

clean:
	rm -rf build

system-packages:
	@$(call apt_install,$(filter-out $(installed_packages),$(SYSTEM_PACKAGES)))

$(BIN)/pip: | system-packages
	$(PYTHON) -m venv .venv

# Installs one extra of pyproject.toml. The package is editable and compiles nothing.
.venv/%.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --editable '.[$*]'
	touch $@

# Apart and without their dependencies, which need a GPU and would replace ours. pytest's path includes it.
.venv/trainers: tests/trainers.txt | $(BIN)/pip
	rm -rf $@
	$(BIN)/python -m pip install --no-deps --target $@ --requirement $<

build/build.ninja: | .venv/test.installed
	cmake -S . -B build -G Ninja -DLIBREWARD_TESTS=ON -DPython_EXECUTABLE=$(abspath $(BIN)/python)

build: system-packages build/build.ninja
	cmake --build build -j $(JOBS)
	@ln -sfn ../../../build libreward/python/libreward/native

model: .venv/test.installed
	set -e; for model in $(MODELS); do $(BIN)/python -m libreward.download $$model $(REFERENCE_FILES); done
