#!/usr/bin/env bash
# Lints the files named, or all code: clang-format and clang-tidy for C++, ruff and mypy for Python.
# Any finding fails.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ $# -eq 0 ]; then
  mapfile -t files < <(git ls-files '*.cc' '*.hh' '*.py')
else
  files=("$@")
fi

# with PATTERN COMMAND... runs the command on the files that match, if there are any.
with() {
  printf '%s\n' "${files[@]}" | sed -En "/$1/p" | xargs --no-run-if-empty -d '\n' "${@:2}"
}

with '\.py$' ruff check --quiet --config build_files/ruff.toml
with '\.py$' ruff format --check --quiet --config build_files/ruff.toml

# The stubs of the Python module are generated, so mypy reads a copy of the package as it is built.
mapfile -t typed < <(printf '%s\n' "${files[@]}" | grep '\.py$' | grep -v '^tests/')
if [ ${#typed[@]} -gt 0 ]; then
  cmake --preset release --log-level=WARNING >/dev/null
  cmake --build build --target horopter_python
  rm -rf build-lint/python && mkdir -p build-lint/python
  cp -rL build/lib/python*/site-packages/horopter build-lint/python
  mapfile -t scripts < <(printf '%s\n' "${typed[@]}" | grep -v '^source/python/horopter/')
  mypy --no-error-summary --config-file build_files/mypy.ini build-lint/python/horopter "${scripts[@]}"
fi

with '\.(cc|hh)$' clang-format --dry-run --Werror

# clang cannot read GCC's precompiled headers, so it makes its own. They save more than half of the time.
cmake --preset lint --log-level=WARNING >/dev/null
cmake --build build-lint --target all_precompiled
with '\.cc$' -n 1 -P "$(nproc)" clang-tidy -p build-lint --quiet
echo "lint: ${#files[@]} files are clean"
