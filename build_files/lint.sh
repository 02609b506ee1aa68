#!/usr/bin/env bash
# clang-format and clang-tidy, on the files named or on all code. Any finding fails.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ $# -eq 0 ]; then
  mapfile -t files < <(git ls-files '*.cc' '*.hh')
else
  files=("$@")
fi
clang-format --dry-run --Werror "${files[@]}"

# clang cannot read GCC's precompiled headers, so it makes its own. They save more than half of the time.
cmake --preset lint --log-level=WARNING >/dev/null
cmake --build build-lint --target all_precompiled >/dev/null
printf '%s\n' "${files[@]}" | sed -n '/\.cc$/p' |
  xargs --no-run-if-empty -d '\n' -n 1 -P "$(nproc)" clang-tidy -p build-lint --quiet
echo "lint: ${#files[@]} files are clean"
