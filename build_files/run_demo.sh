#!/usr/bin/env bash
# Opens the demo shot in the app or, with no display, renders it.
set -euo pipefail

horopter=$1
demo=$(dirname "$0")/../release/demo/demo.hshot
if [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
  exec "$horopter" "$demo"
fi
echo "No display: rendering the demo shot." >&2
exec "$horopter" render "$demo" --size 960x540 --set render.samples=8 --to anaglyph -o out/demo.png
