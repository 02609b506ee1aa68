# A thin front to CMake. Every command runs inside the conda environment of build_files/environment.yml.

PRESET ?= release
PREFIX ?= $(HOME)/.local
BUILD := $(if $(filter release,$(PRESET)),build,build-$(PRESET))
IN_ENVIRONMENT := build_files/in_environment.sh

.PHONY: all configure run test benchmark fuzz install package lint format clean

all: configure
	@$(IN_ENVIRONMENT) cmake --build $(BUILD) --target horopter horopter-app horopter_python horopter_add_on

configure:
	@$(IN_ENVIRONMENT) cmake --preset $(PRESET) --log-level=WARNING

run: all
	@build_files/run_demo.sh $(BUILD)/bin/horopter

test: configure
	@build_files/check_test_tools.sh
	@$(IN_ENVIRONMENT) cmake --build $(BUILD)
	@$(IN_ENVIRONMENT) ctest --preset $(PRESET) --parallel

install: all
	@$(IN_ENVIRONMENT) cmake --install $(BUILD) --prefix "$(PREFIX)"

# Indexes and installers know a package by its name, so the index starts anew and each commit has its own number.
package:
	@rm -rf build-package && mkdir build-package
	@HOROPTER_GIT_URL="$(FROM)" $(IN_ENVIRONMENT) rattler-build build --recipe build_files/conda \
	  --channel conda-forge --output-dir build-package --build-num $$(git rev-list --count HEAD || echo 0)
	@chmod a+r build-package/*/*.conda

fuzz:
	@$(IN_ENVIRONMENT) cmake --preset asan --log-level=WARNING
	@$(IN_ENVIRONMENT) cmake --build build-asan --target fuzz
	@build_files/fuzz.sh $(or $(TIME),60) $(TARGETS)

benchmark: all
	@$(IN_ENVIRONMENT) cmake --build $(BUILD) --target app_benchmark
	@$(IN_ENVIRONMENT) python -B tests/benchmarks/main.py --build $(BUILD) $(OPTIONS) '$(FILTER)'

lint:
	@$(IN_ENVIRONMENT) build_files/lint.sh $(FILES)

format:
	@git ls-files -z --cached --others --exclude-standard '*.cc' '*.hh' | $(IN_ENVIRONMENT) xargs -0 clang-format -i

clean:
	rm -rf build build-*
