#!/usr/bin/env bash
# fuzz.sh SECONDS [TARGET...] runs libFuzzer on each target of tests/fuzz, or on those named.
# What it learns stays in build-asan/corpus, and an input that breaks a parser is saved in build-asan/found.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=$1
shift
[ $# -gt 0 ] || set -- $(ls tests/fuzz/inputs)

# Leaks are still reported at the end. Looking for them after each input would take most of the time.
status=0
mkdir -p build-asan/found
for target in "$@"; do
  mkdir -p "build-asan/corpus/$target"
  HOROPTER_FUZZ_TARGET=$target build-asan/bin/fuzz -max_total_time="$seconds" -timeout=20 -detect_leaks=0 -verbosity=0 -print_funcs=0 \
    -print_final_stats=1 -artifact_prefix="build-asan/found/$target-" \
    "build-asan/corpus/$target" "tests/fuzz/inputs/$target" || status=1
done
exit $status
