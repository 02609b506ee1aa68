#!/usr/bin/env bash
# Runs a command with the project's tools and libraries, installing them first where needed.
# The environment lives outside the checkout, so that every clone shares it.
set -euo pipefail

specification=$(dirname "$(readlink -f "$0")")/environment.yml
digest=$(sha256sum <"$specification" | cut -c1-12)
prefix=${HOROPTER_ENVIRONMENT:-${XDG_CACHE_HOME:-$HOME/.cache}/horopter/environment-$digest}
stamp=$prefix/.horopter-$digest

install() {
  local manager
  manager=$(command -v micromamba mamba conda | head -n 1 || true)
  if [ -z "$manager" ]; then
    echo "Horopter takes its compiler and libraries from conda-forge, and needs micromamba, mamba or conda." >&2
    echo "Install one (https://mamba.readthedocs.io has the steps for micromamba) and run make again." >&2
    exit 1
  fi
  echo "Installing the build environment in $prefix (once; about 5 GB)" >&2
  "$manager" env create --yes --quiet --prefix "$prefix" --file "$specification" >&2
  touch "$stamp"
}

if [ ! -e "$stamp" ]; then
  mkdir -p "$(dirname "$prefix")"
  (
    flock 9
    [ -e "$stamp" ] || install
  ) 9>"$prefix.lock"
fi

export CONDA_PREFIX=$prefix PATH=$prefix/bin:$PATH
exec "$@"
